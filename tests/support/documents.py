"""Writers of the file formats that the readers take, each from the same few paragraphs."""

import csv
import io
import json
import textwrap
import zipfile
from html import escape

from ontobuild.ingest.chunks import read_corpus
from ontobuild.model.inputs import Corpus

TITLE = "Field notes"
URL = "https://example.org/notes"
PARAGRAPHS = [
    "Large animals such as African elephants, white rhinos and hippopotamuses need a great deal "
    "of water. The keeper's café serves desserts like crème brûlée, and it closes at five.",
    "Warm-blooded hunters, including snow leopards and fishing cats, were drawn by painters such "
    'as Henri Rousseau and Rosa Bonheur. A "flying fox" is a kind of bat.',
]


def read_documents(*paths, text_field=None):
    return list(read_corpus(Corpus(tuple(map(str, paths)), text_field)))


def read_lines(*paths, text_field=None):
    documents = read_documents(*paths, text_field=text_field)
    return [line for document in documents for line in document.text.split("\n") if line]


def zipped(members, method=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", method) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return buffer.getvalue()


def build_text(paragraphs):
    return "\n\n".join(textwrap.fill(paragraph, 72) for paragraph in paragraphs).encode()


def build_markdown(paragraphs):
    return f"---\ntitle: {TITLE}\n---\n".encode() + build_text(paragraphs)


def build_html(paragraphs):
    body = "".join(
        f"<p>{escape(textwrap.fill(p, 60, break_on_hyphens=False))}</p>" for p in paragraphs
    )
    return f"<!DOCTYPE html><html><head><title>{TITLE}</title></head><body>{body}".encode()


def build_records(paragraphs):
    return [{"id": n, "title": TITLE, "url": URL, "text": p} for n, p in enumerate(paragraphs)]


def build_json_lines(paragraphs):
    return "".join(
        json.dumps(r, ensure_ascii=False) + "\n" for r in build_records(paragraphs)
    ).encode()


def build_json_array(paragraphs):
    return json.dumps(build_records(paragraphs), indent=2).encode()


def build_table(paragraphs, delimiter=","):
    buffer = io.StringIO()
    writer = csv.DictWriter(buffer, ["id", "title", "url", "text"], delimiter=delimiter)
    writer.writeheader()
    writer.writerows(build_records(paragraphs))
    return buffer.getvalue().encode()


def build_workbook_sheets(*sheets):
    import openpyxl

    book, buffer = openpyxl.Workbook(write_only=True), io.BytesIO()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(buffer)
    return buffer.getvalue()


def build_workbook(paragraphs):
    rows = [list(record.values()) for record in build_records(paragraphs)]
    return build_workbook_sheets([["id", "title", "url", "text"], *rows])


def build_parquet(paragraphs):
    import pyarrow.parquet

    buffer = io.BytesIO()
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(build_records(paragraphs)), buffer)
    return buffer.getvalue()


def build_docx(paragraphs):
    from docx import Document

    document, buffer = Document(), io.BytesIO()
    document.core_properties.title = TITLE
    for paragraph in paragraphs:
        document.add_paragraph(paragraph)
    document.save(buffer)
    return buffer.getvalue()


def build_odt_package(body, styles=""):
    return zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.text",
            "content.xml": '<document-content xmlns="urn:example:odf">'
            f"<automatic-styles>{styles}</automatic-styles><body>{body}</body></document-content>",
        },
        zipfile.ZIP_STORED,
    )


def build_epub(paragraphs):
    numbers = range(len(paragraphs))
    items = "".join(f'<item id="c{n}" href="c%20{-n}.xhtml"/>' for n in numbers)
    spine = "".join(f'<itemref idref="c{n}"/>' for n in numbers)
    return zipped(
        {
            "mimetype": "application/epub+zip",
            "META-INF/container.xml": '<container><rootfile full-path="b/book.opf"/></container>',
            "b/book.opf": '<package xmlns="http://www.idpf.org/2007/opf">'
            f'<title xmlns="http://purl.org/dc/elements/1.1/">{TITLE}</title>'
            f"<manifest>{items}</manifest><spine>{spine}</spine></package>",
            **{
                f"b/c {-n}.xhtml": f'<html><head><script src="a"/></head><p>{escape(paragraph)}</p>'
                for n, paragraph in enumerate(paragraphs)
            },
        }
    )


def build_pdf_pages(pages, **options):
    """Each page is a list of (x, y, text) or (x, y, text, font size), drawn in that order."""
    from reportlab.pdfgen.canvas import Canvas

    buffer = io.BytesIO()
    canvas = Canvas(buffer, **options)
    canvas.setTitle(TITLE)
    for page in pages:
        for x, y, line, *size in page:
            canvas.setFont("Helvetica", *(size or [10]))
            canvas.drawString(x, y, line)
        canvas.showPage()
    canvas.save()
    return buffer.getvalue()


def position_lines(rows, x=50):
    return [(x, 760 - 12 * number, row) for number, row in enumerate(rows) if row]


def build_pdf(paragraphs):
    rows = build_text(paragraphs).decode().split("\n")
    return build_pdf_pages(
        position_lines(rows[start : start + 58]) for start in range(0, len(rows), 58)
    )


def build_web_archive(kind, media, bodies):
    return b"".join(
        f"WARC/1.0\r\nWARC-Type: {kind}\r\nWARC-Target-URI: {URL}\r\nContent-Type: {media}\r\n"
        f"Content-Length: {len(body)}\r\n\r\n".encode()
        + body
        + b"\r\n\r\n"
        for body in bodies
    )


def build_warc(paragraphs):
    responses = [
        ("404 Not Found", "text/html", build_html(["Lost."])),
        ("200 OK", "image/png", b"\0"),
    ]
    responses += [("200 OK", "text/html", build_html([paragraph])) for paragraph in paragraphs]
    bodies = (f"HTTP/1.1 {s}\r\nContent-Type: {m}\r\n\r\n".encode() + b for s, m, b in responses)
    return build_web_archive("response", "application/http; msgtype=response", bodies)


def build_wet(paragraphs):
    bodies = (f"{TITLE}\nHome\nToys and other gifts\n{text}\n".encode() for text in paragraphs)
    return build_web_archive("conversion", "text/plain", bodies)


def build_wiki_dump(articles):
    pages = [("Talk:Cats", 1, "", "Chat."), ("Kitty", 0, '<redirect title="Cat"/>', "#REDIRECT")]
    pages += [(TITLE, 0, "", article) for article in articles]
    body = "".join(
        f"<page>\n<title>{title}</title><ns>{space}</ns><id>{number}</id>{redirect}\n"
        f"<revision><text>{escape(markup)}</text></revision>\n</page>\n"
        for number, (title, space, redirect, markup) in enumerate(pages)
    )
    return (
        '<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/">\n<siteinfo>'
        f"<base>https://en.wikipedia.org/wiki/Main_Page</base></siteinfo>\n{body}</mediawiki>\n"
    ).encode()


def build_search_dump(articles):
    pages = [(4, "Rules for editors."), *((0, article) for article in articles)]
    return "".join(
        json.dumps({"index": {"_id": number}})
        + "\n"
        + json.dumps(
            {
                "wiki": "enwiki",
                "page_id": number,
                "namespace": space,
                "title": TITLE,
                "opening_text": article[:60],
                "text": article,
            }
        )
        + "\n"
        for number, (space, article) in enumerate(pages)
    ).encode()


WRITERS = {
    "notes.txt": build_text,
    "notes.md": build_markdown,
    "notes.html": build_html,
    "notes.jsonl": build_json_lines,
    "notes.json": build_json_array,
    "notes.csv": build_table,
    "notes.tsv": lambda paragraphs: build_table(paragraphs, "\t"),
    "notes.xlsx": build_workbook,
    "notes.parquet": build_parquet,
    "notes.docx": build_docx,
    "notes.epub": build_epub,
    "notes.pdf": build_pdf,
    "notes.warc": build_warc,
    "notes.warc.wet": build_wet,
    "enwiki.xml": build_wiki_dump,
    "enwiki_content.json": build_search_dump,
}
