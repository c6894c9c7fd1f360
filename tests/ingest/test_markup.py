"""Menus, scripts, code and markup never reach the text."""

import io

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from ontobuild.ingest.wikitext import extract_wikitext_prose
from tests.support.documents import read_documents, read_lines


def test_a_page_keeps_only_its_prose(save):
    page = """<html><head><title>Cats &amp; dogs</title><style>p {}</style>
    <link rel="canonical" href="https://me:pw@example.org/cats"></head>
    <body><header>Shops such as ours</header><nav>Links like home</nav>
    <div id="main-menu"><p>Gifts such as toys</p></div>
    <ul><li><a href="/">Hats and other gear</a></ul>
    <div class="has-sidebar"><h1>Big cats</h1>
    <p>Cats such as <a href="#">lion</a>s,<sup><a href="#n">[1]</a></sup> <b>tigers</b>
    and&nbsp;pumas<script>let a = "tools such as saws"</script> roar.</p>
    <pre>types such as int</pre><p hidden>Secrets like this</p><!-- notes like these -->
    <ul><li>small cats<li>wild dogs</ul><table><tr><td>left<td>right</table>
    <p>Cubs<br>They play.</p></div><footer>Laws such as copyright</footer>"""
    path = save("a.html", page)
    assert read_lines(path) == [
        "Big cats",
        "Cats such as lions, tigers and pumas roar.",
        *("small cats", "wild dogs", "left", "right", "Cubs", "They play."),
    ]
    origin = read_documents(path)[0].origin
    assert (origin.title, origin.url) == ("Cats & dogs", "https://example.org/cats")


def test_markdown_keeps_only_its_prose(save):
    text = """# Big *cats*
Cats such as **lions**, [snow
leopards](https://example.org) and `pumas`[^1] roar. ![Photos such as this](a.png)

```python
types such as int

and other code
```

\ttabs such as this

- small cats
- wild dogs

| left | right |
|---|---|

Oaks are trees
Ferns are plants
"""
    path = save("a.md", text)
    assert read_lines(path) == [
        "Big cats",
        "Cats such as lions, snow leopards and pumas roar.",
        *("small cats", "wild dogs", "left", "right", "Oaks are trees", "Ferns are plants"),
    ]
    assert read_documents(path)[0].origin.title == "Big cats"


def test_large_markdown_is_not_cut_inside_a_code_block(save):
    text = "The cats purr.\n\n```\n" + "types such as int\n\n" * 150_000 + "```\n\nThe dogs bark.\n"
    assert read_lines(save("a.md", text)) == ["The cats purr.", "The dogs bark."]


def test_word_documents_give_tables_and_insertions_but_not_deletions_or_code(save):
    document, buffer = docx.Document(), io.BytesIO()
    document.add_paragraph("Pets", "Title")
    paragraph = document.add_paragraph("Pets such as ")
    for markup in (
        "<w:del {}><w:r><w:delText>sharks</w:delText></w:r></w:del>",
        "<w:ins {}><w:r><w:t>cats</w:t></w:r></w:ins>",
    ):
        paragraph._p.append(parse_xml(markup.format(nsdecls("w"))))
    paragraph.add_run("12").font.superscript = True
    paragraph.add_run(" purr.")
    document.add_paragraph("types such as int", "macro")
    document.add_table(1, 1).cell(0, 0).text = "Oaks are trees."
    document.save(buffer)
    (found,) = read_documents(save("a.docx", buffer.getvalue()))
    assert found.text == "Pets\nPets such as cats purr.\nOaks are trees."
    assert found.origin.title == "Pets"


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ("{{Infobox|a={{b|[[c|d]]}}\n|e=f}}\n'''Cats''' purr.", "Cats purr."),
        ("[[File:a.jpg|thumb|A [[cat]]]]Pets like [[cat]]s.[[Category:Pets]]", "Pets like cats."),
        ('Cats<ref name=a/> purr.<ref name="b">{{cite|x}} <i>y</i></ref>', "Cats purr."),
        ("== Big cats ==\n* lions\n* tigers", "Big cats\nlions\ntigers"),
        ("a\n{| class=x\n|-\n| cell {{y}}\n|}\nb<!-- c -->", "a\nb"),
        (
            "The cat ({{IPA|kat}}) is {{convert|4|kg|lb}}&nbsp;of {{lang|fr|chat}}.",
            "The cat is 4 kg of chat.",
        ),
        (
            "See [https://example.org the site].<syntaxhighlight>int x</syntaxhighlight>",
            "See the site.",
        ),
        ("Cats purr.\n code such as this\n__NOTOC__", "Cats purr."),
        ("Cats purr.\n{{fact}} Dogs bark.", "Cats purr.\nDogs bark."),
        ("#REDIRECT [[Cat]]", ""),
    ],
)
def test_wikitext(markup, expected):
    assert extract_wikitext_prose(markup) == expected
