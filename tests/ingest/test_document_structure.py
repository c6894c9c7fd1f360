"""Every structured format maps the same content to the same blocks and spans."""

import io
import json
from compression import zstd
from email.message import EmailMessage

import brotli
import docx
import pptx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ontobuild.ingest.markup.html import parse_fragment
from ontobuild.ingest.markup.markdown import parse_markdown
from ontobuild.ingest.markup.plain_text import parse_plain_text
from ontobuild.ingest.wikitext import parse_wikitext
from ontobuild.model.documents import Origin
from ontobuild.model.errors import InputError
from tests.support import documents
from tests.support.documents import read_documents, read_lines

HTML = """<h1>Trees</h1><p>The <b>oak</b> is <i>very old</i>.</p><h2>Conifers</h2>
<ul><li><p>pine</p><ol><li>stone pine</ol><li>fir</ul>
<table><tr><th>Tree<th>Height<tr><td>Yew<td>20</table>"""
MARKDOWN = """# Trees\n\nThe **oak** is *very\nold*.\n\n## 2.1 Conifers {#c}\n
- pine\n  1. stone pine\n- fir\n\n| Tree | Height |\n|---|---|\n| Yew | 20 |\n"""
RESTRUCTURED_TEXT = """Trees\n=====\n\nThe **oak** is *very\nold*.\n\nConifers\n--------\n
* pine\n\n  #. stone pine\n\n* fir\n\n.. list-table::\n   :header-rows: 1\n
   * - Tree\n     - Height\n   * - Yew\n     - 20\n"""
ASCIIDOC = """= Trees\n\nThe *oak* is _very\nold_.\n\n[[c]]\nConifers\n--------\n
* pine\n.. stone pine\n* fir\n\n----\nint x\n----\n|===\n|Tree |Height\n\n|Yew\n|20\n|===\n"""
WIKITEXT = """= Trees =\nThe '''oak''' is ''very{{nbsp}}old''.\n== Conifers ==\n* pine
*# stone pine\n* fir\n{| class="x"\n! Tree !! Height\n|-\n| style="y" | Yew || 20\n|}"""
JATS = """<!DOCTYPE article PUBLIC "-//NLM//DTD" "absent.dtd"><article><front><article-meta>
<title-group><article-title>Trees</article-title></title-group><aff>Institute</aff><abstract><p>The
<bold>oak</bold> is <italic>very&nbsp;old</italic>
[<xref ref-type="bibr">1</xref>, <xref>2</xref>].</p>
</abstract></article-meta></front><body><sec><label>1</label><title>Conifers</title><list><list-item>
<p>pine</p><list list-type="order"><list-item><p>stone pine</p></list-item></list></list-item>
<list-item><p>fir</p></list-item></list><table-wrap><table><thead><tr><td>Tree</td><td>Height</td>
</tr></thead><tr><td>Yew</td><td>20</td></tr></table></table-wrap></sec></body>
<back><ref-list><ref>Sources such as books</ref></ref-list></back></article>"""
ROWS = (("Tree", "Height"), ("Yew", "20"))
EXPECTED_BLOCKS = [
    ("heading", "Trees", 1),
    ("heading", "Conifers", 2),
    ("bullet item", "pine", 1),
    ("numbered item", "stone pine", 2),
    ("bullet item", "fir", 1),
    ("header cell", "Tree", 0, 0),
    ("header cell", "Height", 0, 1),
    ("cell", "Yew", 1, 0),
    ("cell", "20", 1, 1),
]


def save_to_bytes(file):
    buffer = io.BytesIO()
    file.save(buffer)
    return buffer.getvalue()


def build_docx():
    document = docx.Document()
    document.add_heading("Trees", 1)
    paragraph = document.add_paragraph("The ")
    paragraph.add_run("o").bold = paragraph.add_run("ak").bold = True
    paragraph.add_run(" is ").font.hidden = False
    paragraph.add_run("not ").font.hidden = True
    paragraph.add_run("very old").italic = True
    paragraph.add_run(".")
    document.add_heading("Conifers", 2)
    for text, style in (("pine", "Bullet"), ("stone pine", "Number 2"), ("fir", "Bullet")):
        document.add_paragraph(text, f"List {style}")
    for row, texts in zip(document.add_table(2, 2).rows, ROWS, strict=True):
        row.cells[0].text, row.cells[1].text = texts
    return save_to_bytes(document)


def build_odt():
    cell = "<table-cell><p>{}</p></table-cell>".format
    rows = "".join("<table-row>{}</table-row>".format("".join(map(cell, row))) for row in ROWS)
    return documents.build_odt_package(
        """<h outline-level="1">Trees</h><p>The<s/><span style-name="B">oak</span> is
        <span style-name="Emphasis">very old</span><note><p>A footnote</p></note>.</p>
        <h outline-level="2">Conifers</h><list><list-item><p>pine</p><list style-name="N">
        <list-item><p>stone pine</p></list-item></list></list-item><list-item><p>fir</p></list-item>
        </list><p style-name="Preformatted_20_Text">int x</p>"""
        f"<table>{rows}</table>",
        styles="""<style name="B"><text-properties font-weight="bold"/></style>
        <list-style name="N"><list-level-style-number/></list-style>""",
    )


def build_notebook():
    first, mark, second = MARKDOWN.partition("## ")
    cells = [
        {"cell_type": "markdown", "source": first.splitlines(keepends=True)},
        {"cell_type": "code", "source": "# types such as int", "outputs": []},
        {"cell_type": "markdown", "source": mark + second},
    ]
    return json.dumps({"cells": cells, "nbformat": 4})


def build_mail():
    message = EmailMessage()
    message["Subject"] = "Re: Trees"
    message.set_content("The plain alternative.")
    message.add_alternative(HTML, subtype="html", cte="base64")
    return bytes(message)


SAMPLES = {
    "a.html": lambda: HTML,
    "a.md": lambda: MARKDOWN,
    "a.rst.txt": lambda: RESTRUCTURED_TEXT,
    "a.adoc": lambda: ASCIIDOC,
    "a.nxml": lambda: JATS,
    "a.jsonl": lambda: json.dumps({"text": HTML}),
    "a.docx": build_docx,
    "a.odt": build_odt,
    "a.ipynb": build_notebook,
    "a.eml": build_mail,
    "wiki.xml": lambda: documents.build_wiki_dump([WIKITEXT]),
}


def describe_blocks(document):
    return [
        (
            block.kind,
            document.text[block.start : block.end],
            *((block.row, block.column) if "cell" in block.kind else (block.level,)),
        )
        for block in document.blocks
    ]


def describe_spans(document):
    return [(span.kind, document.text[span.start : span.end]) for span in document.spans]


@pytest.mark.parametrize("name", SAMPLES)
def test_every_format_gives_the_same_structure(name, save):
    (document,) = read_documents(save(name, SAMPLES[name]()))
    expected_lines = [block[1] for block in EXPECTED_BLOCKS]
    expected_lines.insert(1, "The oak is very old.")
    assert document.text.split("\n") == expected_lines
    assert describe_blocks(document) == EXPECTED_BLOCKS
    assert describe_spans(document) == [("strong", "oak"), ("emphasis", "very old")]
    pine, stone_pine, fir, cell = (block.container for block in document.blocks[2:6])
    assert pine == fir
    assert len({pine, stone_pine, cell}) == 3
    assert document.origin.title == (documents.TITLE if name == "wiki.xml" else "Trees")


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.html", "<dl><dt>Sloop</dt><dd><p>A boat.</p></dd></dl>"),
        ("a.md", "Sloop\n: A boat.\n"),
        ("a.md", "```{glossary}\n:sorted:\nSloop\n  A boat.\n```\n"),
        ("a.txt", ".. glossary::\n   :sorted:\n\n   Sloop\n      A boat.\n"),
        ("a.txt", "[[sloop]]Sloop::\n\tA <<boat,boat>>.\n"),
        ("a.xml", documents.build_wiki_dump(["; Sloop : A [[boat]]."])),
    ],
)
def test_definition_lists(name, content, save):
    (document,) = read_documents(save(name, content))
    assert describe_blocks(document) == [("defined term", "Sloop", 1), ("definition", "A boat.", 1)]


def test_spanning_cells_keep_later_cells_in_their_columns():
    table = (
        "<table><caption>T</caption><tr><td rowspan=2>a<td colspan=2>b<td>c<tr><td><td>d</table>"
    )
    assert describe_blocks(parse_fragment(table, Origin(""))) == [
        ("caption", "T", 0),
        ("cell", "a", 0, 0),
        ("cell", "b", 0, 1),
        ("cell", "c", 0, 3),
        ("cell", "d", 1, 2),
    ]


def test_a_list_of_links_is_content_only_after_a_lead_in(save):
    links = "<ul><li><a href=a>{}</a><li><a href=b>{}</a></ul>".format
    page = (
        f"<div>{links('Home', 'Shop')}</div><p>Trees include:</p><div>{links('oak', 'elm')}</div>"
    )
    assert read_lines(save("a.html", page)) == ["Trees include:", "oak", "elm"]


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        (
            "ibuprofen<sup>3</sup>, codeine<sup>4,6–8</sup>.<sup>[9]</sup> It",
            "ibuprofen, codeine. It",
        ),
        (
            "Mg<sup>2+</sup>, <sup>14</sup>C, 5 cm<sup>3</sup>, 10<sup>6</sup>",
            "Mg2+, 14C, 5 cm3, 10^6",
        ),
        ("the 3<sup>rd</sup> in 2019<sup>12</sup>", "the 3rd in 2019"),
        ('red <span epub:type="pagebreak">7</span>fox', "red fox"),
        ('<span aria-hidden="true"/>red<br/>', "red"),
    ],
)
def test_citations_and_page_numbers_are_removed(markup, expected):
    assert parse_fragment(markup, Origin("")).text == expected


@pytest.mark.parametrize(
    ("markdown", "expected"),
    [
        (
            'A {{< tip\ntext="red fox" id="x" >}} and a {{< tip id="sea-otter" >}}.',
            "A red fox and a sea otter.",
        ),
        (
            'See [foxes]({{< ref "a b" >}}).\n{{< note >}}\nOwls.\n{{< /note >}}',
            "See foxes.\nOwls.",
        ),
        ('## {{% heading "nextsteps" %}}\n\nOwls.', "Owls."),
        ("{{< highlight c >}}\nint x;\n{{< /highlight >}}\n{% if a %}Owls.{% endif %}", "Owls."),
        (
            '!!! tip "T"\n\n    === "A"\n\n        Owls.\n\n            int x\n\nBats.',
            "Owls.\nBats.",
        ),
        ("- a\n\n    ??? note\n        Owls.\n\n- b", "a\nOwls.\nb"),
        (
            "````{tip} Owls\n:class: x\nhunt.\n```{code-block} c\nint x\n```\n````\nBats.",
            "Owls hunt.\nBats.",
        ),
        ("(label)=\nA {term}`fox <vulpes>` and {py:class}`~a.Owl`.", "A fox and Owl."),
        (":::tip[Title]\nOwls.\n:::\n\n```md\n!!! note\n    x\n```", "Owls."),
        (
            'import {\n A } from "a"\n\n<APICard\n  b={() => 1}>\n\n      Owls.\n\n</APICard>\n'
            "{/* x */}",
            "Owls.",
        ),
        ("<Title>Owls.</Title>\n<Icon />\n\nUse `<Card>`.", "Owls.\nUse <Card>."),
    ],
)
def test_markdown_extensions(markdown, expected):
    assert parse_markdown(markdown, Origin("")).text == expected


def test_sphinx_roles_and_directives(save):
    text = """Use :py:class:`~a.Owl`, :ref:`foxes <f>` and |x|. [1]_\n\n.. |x| replace:: bats\n
.. py:function:: hunt(a,\n      b)\n   :noindex:\n\n   Hunt.\n\n   .. warning:: Owls\n      bite.\n
.. code-block:: c\n\n   int x\n"""
    (document,) = read_documents(save("a.rst", text))
    assert document.text == "Use Owl, foxes and bats.\nHunt.\nOwls bite."
    assert describe_spans(document) == [("code", "Owl"), ("link", "foxes")]


@pytest.mark.parametrize(
    ("name", "template"),
    [
        (
            "a.rst",
            ".. include:: {0}\n\n.. raw:: html\n   :file: {0}\n\n"
            ".. csv-table::\n   :file: {0}\n\nOwls.",
        ),
        ("a.rst", "+-{1}-+\n| .. include:: {0} |\n+-{1}-+\n\nOwls."),
        ("a.adoc", "include::{0}[]\n\nOwls."),
        ("a.md", '```{{include}} {0}\n```\n--8<-- "{0}"\n\nOwls.'),
        (
            "a.nxml",
            '<!DOCTYPE article [<!ENTITY e SYSTEM "{0}">]><article><p>Owls.&e;</p></article>',
        ),
    ],
)
def test_no_reader_resolves_an_include_or_an_external_entity(name, template, save):
    other = str(save("other.txt", "Private."))
    assert read_lines(save(name, template.format(other, "-" * (len(other) + 13)))) == ["Owls."]


def test_pubmed_citations_are_separate_documents(save):
    articles = "".join(
        f"<PubmedArticle><MedlineCitation><PMID>{number}</PMID><Article><ArticleTitle>Salts"
        "</ArticleTitle><Abstract><AbstractText>CaCO<sub>3</sub> is a salt.</AbstractText>"
        "</Abstract><AuthorList>Authors</AuthorList></Article></MedlineCitation></PubmedArticle>"
        for number in (7, 8)
    )
    first, second = read_documents(
        save("a.xml", f"<PubmedArticleSet>{articles}</PubmedArticleSet>")
    )
    assert first.text == "Salts\nCaCO3 is a salt."
    assert second.origin == Origin("a.xml#2", "Salts", "https://pubmed.ncbi.nlm.nih.gov/8/")
    with pytest.raises(InputError, match="not valid XML"):
        read_documents(save("b.xml", "<article><p>Salts"))


def test_slides_have_titles_lists_tables_and_notes(save):
    presentation = pptx.Presentation()
    presentation.slides.add_slide(presentation.slide_layouts[0]).element.set("show", "0")
    presentation.slides[0].shapes.title.text = "Hidden"
    slide = presentation.slides.add_slide(presentation.slide_layouts[1])
    slide.shapes.title.text = "Trees"
    slide.placeholders[1].text = "Conifers include:\npine\nstone pine"
    slide.placeholders[1].text_frame.paragraphs[2].level = 1
    for row, texts in zip(slide.shapes.add_table(2, 2, 0, 0, 9, 9).table.rows, ROWS, strict=True):
        row.cells[0].text, row.cells[1].text = texts
    slide.notes_slide.notes_text_frame.text = "Oaks are trees."
    (document,) = read_documents(save("a.pptx", save_to_bytes(presentation)))
    assert document.origin == Origin("a.pptx", "Trees", page=2)
    assert describe_blocks(document) == [
        ("heading", "Trees", 1),
        ("bullet item", "pine", 1),
        ("bullet item", "stone pine", 2),
        *EXPECTED_BLOCKS[-4:],
    ]
    assert document.text.endswith("\nOaks are trees.")


def test_mailboxes_are_decoded_and_attachments_are_counted(save, caplog):
    message = EmailMessage()
    message["Subject"] = "Łódź"
    message.set_content(
        "> Cities such as \nŁódź grew.\n",
        charset="iso-8859-2",
        cte="quoted-printable",
        params={"format": "flowed"},
    )
    message.add_attachment("Not read.", filename="a.txt")
    mailbox = (b"From a@example.org Thu Jan  1 00:00:00 2026\n" + bytes(message) + b"\n") * 2
    assert [(d.origin, d.text) for d in read_documents(save("a.mbox", mailbox))] == [
        (Origin(f"a.mbox#{number}", "Łódź"), "Cities such as Łódź grew.") for number in (1, 2)
    ]
    assert "skipped 2 attachments" in caplog.text


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r", " \n"])
def test_quoted_printable_soft_line_breaks(line_end, save):
    message = "Content-Transfer-Encoding: quoted-printable\n\nOwls hu=" + line_end + "nt."
    assert read_lines(save("a.eml", message)) == ["Owls hunt."]


@pytest.mark.parametrize(("coding", "codec"), [("br", brotli), ("zstd", zstd)])
def test_compressed_http_bodies(coding, codec, save):
    head = f"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\nContent-Encoding: {coding}\r\n\r\n"
    response = head.encode() + codec.compress(b"<p>Owls hunt.</p>" * 20)
    archive = documents.build_web_archive("response", "application/http", [response])
    assert read_lines(save("a.warc", archive)) == ["Owls hunt."] * 20


def test_plain_text_has_blocks_only_if_it_marks_headings():
    items = "Trees include:\n- pine\n  1. stone pine\n- fir"
    assert parse_plain_text(items, Origin("")).text == items
    document = parse_plain_text(f"Trees\n=====\n\nConifers\n--------\n{items}", Origin(""))
    assert describe_blocks(document) == EXPECTED_BLOCKS[:5]


FRAGMENTS = (
    "<b> </b> <i> <sup> </sup> <li> <td> <table> <h1> <br> <dd> "
    "** * ` '' [[ ]] {| |} == # - : | a B 1 . é \ufdd0 \ufdd3"
)


@given(
    st.sampled_from([parse_fragment, parse_markdown, parse_wikitext]),
    st.lists(st.sampled_from([*FRAGMENTS.split(), " ", "\n", "\n\n"]), max_size=40).map("".join),
)
def test_blocks_are_whole_lines_and_spans_lie_within_lines(parse, markup):
    document = parse(markup, Origin(""))
    text = f"\n{document.text}\n"
    assert not any("\ufdd0" <= character <= "\ufdef" for character in text)
    for block in document.blocks:
        assert text[block.start] == text[block.end + 1] == "\n"
    for item in (*document.blocks, *document.spans):
        words = document.text[item.start : item.end]
        assert words == words.strip() != ""
        assert "\n" not in words
    for items in (document.blocks, document.spans):
        assert [item.start for item in items] == sorted(item.start for item in items)
