"""Edge cases for writers: special characters, unsafe URLs, decisions and homonyms."""

from msgspec.structs import replace

from ontobuild.model.decisions import Action, Decision
from ontobuild.model.documents import Origin
from ontobuild.model.publication import ImportedSource
from ontobuild.model.taxonomy import Evidence, Link, Status, Taxonomy, Term
from ontobuild.taxonomy.curation import apply_decisions
from ontobuild.taxonomy.normalization import normalize_taxonomy
from tests.support.zoo import GUIDE, make_zoo

LABELS = (
    *("C", "C++", "C#", ".NET", "..", "a b", "a_b", "a%20b", "AC/DC", "scheme/language", "1984"),
    *(
        "café",
        "日本語",
        "Ben & Jerry's",
        'the "best" <one>',
        "back\\slash",
        "=SUM(A1)",
        "Jr.",
        "-ism",
    ),
)
URLS = (
    "https://example.org/a b|c?q={x}&r=100%#top",
    "https://user:secret@example.org/wiki/Café_(film)",
    "file:///home/someone/private/notes.txt",
    "javascript:alert(1)",
    "http://[broken/",
)
SENTENCE = (
    'A "quote", \'\'\' """ \\u0041 <b>&amp;</b> ]]> \x00\x0b\x1b\r\n\x85\u2028\ufffe 😀 end\\'
)


def make_flat_taxonomy(labels, sentence=SENTENCE, urls=URLS, root="language"):
    """Return a taxonomy with each label under `root`, and `sentence` as evidence at each URL."""
    evidence = tuple(
        Evidence(
            sentence, "is a", Origin(f"my notes/{index}.txt#1", sentence, url), 0, (0, 0), (0, 0)
        )
        for index, url in enumerate(urls)
    )
    terms = [Term(label, alt_labels=(label, f"{label}!")) for label in (root, *labels)]
    links = [Link(label, root, 0.00001, len(evidence), evidence) for label in labels]
    return normalize_taxonomy(Taxonomy(root, tuple(terms), tuple(links)))


def make_curated_zoo():
    """Return the zoo after one decision of every kind."""
    decisions = (
        Decision(Action.REJECT_LINK, "whale", "fish"),
        Decision(Action.ACCEPT_LINK, "cat", "pet"),
        Decision(Action.ACCEPT_LINK, "sheep", "pet"),
        Decision(Action.REJECT_TERM, "eagle"),
        Decision(Action.RENAME, "whale", "cetacean"),
        Decision(Action.MERGE, "lion", "big cat"),
    )
    dated = (replace(decision, made_at="2026-05-04T10:00:00Z") for decision in decisions)
    return apply_decisions(make_zoo(), tuple(dated))


def make_imported_taxonomy():
    """Return an extended import with a virtual root, homonyms and an obsolete concept."""

    def make_term(label, number, **fields):
        return Term(label, id=f"urn:example:{number}", status=Status.IMPORTED, **fields)

    definition = "A tall wading bird."
    terms = (
        Term("things", status=Status.VIRTUAL),
        make_term("Co", 1, alt_labels=("cobalt",)),
        make_term("CO", 2, alt_labels=("carbon monoxide",), definition="A poisonous gas."),
        make_term("substance", 3),
        make_term("bird", 4),
        make_term("crane (machine)", 5, qualifier="machine", definition="It lifts heavy loads."),
        Term("crane (bird)", qualifier="bird", definition=definition, definition_source=GUIDE),
    )
    passage = Evidence(definition, "definition", GUIDE, 0, (0, 0), (0, 0))
    links = (
        *(Link(label, "things", 1.0) for label in ("substance", "bird", "crane (machine)")),
        *(Link(label, "substance", 1.0, asserted=True) for label in ("Co", "CO")),
        Link("crane (bird)", "bird", 0.8, inferred="its definition says so", passage=passage),
    )
    obsolete = Term("phlogiston", id="urn:example:6", status=Status.DEPRECATED)
    source = ImportedSource("things.csv", "table", b"", {"ex": "urn:example:"})
    return normalize_taxonomy(
        Taxonomy("things", terms, links, deprecated=(obsolete,), imported=source)
    )
