"""The zoo with definitions, homonyms, mappings, translations and metadata (model-written)."""

from msgspec.structs import replace

from ontobuild.model.documents import Origin
from ontobuild.model.publication import Metadata
from ontobuild.model.taxonomy import Evidence, Link, Mapping, Status, Term, Translation
from ontobuild.taxonomy.normalization import normalize_taxonomy
from tests.support.zoo import make_zoo

LEDGER = Origin("secret-ledger.pdf", "Secret ledger", page=7)
METADATA = Metadata(
    "https://zoo.example/terms/",
    "Zoo animals",
    'Every "animal" that we keep!',
    "The zoo",
    "https://creativecommons.org/licenses/by/4.0/",
    "1.2",
)


def make_described_zoo():
    zoo = make_zoo()
    changes = {
        "cat": {
            "definition": "A cat is a secret hunter.",
            "definition_source": LEDGER,
            "mappings": (Mapping("exact", "https://other.example/felis"), Mapping("xref", "TX:96")),
            "translations": (Translation("de", "Katze"), Translation("de", "Mieze", False)),
        },
        "sheep": {"definition": "A woolly {farm} animal!"},
    }
    terms = [replace(term, **changes.get(term.label, {})) for term in zoo.terms]
    terms.append(Term("crane (bird)", id="crane", qualifier="bird"))
    passage = Evidence(
        "Big cats roar, says the secret ledger.", "context", LEDGER, 0, (0, 8), (0, 0)
    )
    links = [
        replace(link, passage=passage, inferred='the heading "Secret plans" lists it')
        if link.inferred
        else link
        for link in zoo.links
    ]
    links.append(Link("crane (bird)", "bird", 0.9, inferred="its qualifier names it"))
    deprecated = (Term("moggy", id="moggy", status=Status.DEPRECATED, replaced_by="cat"),)
    return normalize_taxonomy(
        replace(
            zoo, terms=tuple(terms), links=tuple(links), deprecated=deprecated, metadata=METADATA
        )
    )
