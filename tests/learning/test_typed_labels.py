"""User-supplied labels are resolved against the text, and otherwise kept as typed."""

import pytest

import ontobuild
from ontobuild.sources.attestation import resolve_labels
from tests.support.memory import MemorySource
from tests.support.projects import get_labels, get_parents
from tests.support.searching import create_mock_server, open_search

SENTENCES = [
    "The clinic treats diseases such as AIDS, malaria and ascites.",
    "Diseases such as malaria, cholera and AIDS are reported weekly.",
    "It lends aids such as crutches and canes.",
    "A crutch is an aid.",
    "A cane is an aid.",
    "We run platforms such as Kubernetes and Nomad.",
    "The park keeps animals such as lions, snakes and dholes.",
    "Zebras, lions and other animals drink here.",
    "The league has teams such as the Lions and the Rovers.",
]


@pytest.fixture
def corpus(tmp_path):
    path = tmp_path / "notes.txt"
    path.write_text("\n\n".join(SENTENCES))
    return path


@pytest.mark.parametrize(
    ("typed", "key"),
    [
        ("lions", "lion"),
        ("Lions", "lion"),
        ("ANIMALS", "animal"),
        ("dholes", "dhole"),
        ("sea snakes", "sea snake"),
        ("AIDS", "aids"),
        ("aids", "aid"),
        ("pediatric AIDS", "pediatric aids"),
        ("SARS", "sars"),
        ("Windows", "windows"),
        ("Caenorhabditis elegans", "caenorhabditis elegans"),
    ],
)
def test_the_text_decides_whether_a_label_is_plural(typed, key):
    assert resolve_labels(MemorySource(SENTENCES), [typed])[typed].key == key


def test_an_unattested_plural_follows_another_input_label():
    resolved = resolve_labels(MemorySource([]), ["quokka", "quokkas", "SARS", "sar"])
    assert [entry.key for entry in resolved.values()] == ["quokka", "quokka", "sars", "sar"]


@pytest.mark.parametrize("budget", [0, 50])
def test_a_search_service_falls_back_to_the_dictionary(budget):
    source = MemorySource(SENTENCES, budget=budget)
    resolved = resolve_labels(source, ["lions", "otters", "AIDS", "Athens", "frog"])
    assert [entry.key for entry in resolved.values()] == ["lion", "otter", "aids", "athens", "frog"]
    assert len(source.requests) <= budget // 10


def test_a_search_service_is_queried_for_labels_that_the_dictionary_lacks():
    pages = [("Forest", "We tracked tigers, dholes and other animals. It rained.")]
    with (
        create_mock_server("wikipedia", pages) as wiki,
        open_search("wikipedia", wiki.url) as source,
    ):
        resolved = resolve_labels(source, ["tigers", "dholes"])
    assert [entry.key for entry in resolved.values()] == ["tiger", "dhole"]
    assert len(wiki.requests) == 1


@pytest.mark.parametrize(
    ("term", "parent"), [("AIDS", "disease"), ("ascites", "disease"), ("Kubernetes", "platform")]
)
def test_check_finds_and_reports_the_label_as_typed(corpus, term, parent):
    result = ontobuild.check(term, parent, corpus, embeddings=False)
    assert result.term == term
    assert term in result.evidence[0].sentence


def test_hypernyms_uses_the_label_as_typed(corpus):
    result = ontobuild.find_hypernyms("AIDS", corpus)
    assert (result.term, result.hypernyms[0].hypernym) == ("AIDS", "disease")


def test_organize_keeps_labels_that_only_look_plural(corpus):
    terms = ["AIDS", "ascites", "malaria", "SARS"]
    taxonomy = ontobuild.organize(terms, "diseases", corpus, embeddings=False)
    assert get_parents(taxonomy, "AIDS") == get_parents(taxonomy, "ascites") == {"disease"}
    assert [entry.label for entry in taxonomy.left_out] == ["SARS"]


def test_seeds_are_not_mangled(corpus):
    labels = get_labels(ontobuild.build("diseases", ["AIDS", "SARS"], corpus, embeddings=False))
    assert {"disease", "AIDS", "SARS", "malaria"} <= labels


def test_a_plural_root_rebuilds_the_project_of_its_singular(corpus, tmp_path):
    options = {"corpus": corpus, "project": tmp_path / "zoo.db", "embeddings": False}
    ontobuild.build("animal", "lion", **options)
    assert ontobuild.build("Animals", "lions", **options).root == "animal"


@pytest.mark.parametrize("value", [None, 7, float("nan"), b"lion", ["lion"]])
def test_a_non_string_label_is_an_input_error(corpus, value):
    for call in (
        lambda: ontobuild.organize(["lion", value], "animal", corpus),
        lambda: ontobuild.organize(["lion"], value, corpus),
        lambda: ontobuild.build("animal", ["lion", value], corpus),
        lambda: ontobuild.check(value, "animal", corpus),
        lambda: ontobuild.check_pairs([("lion", value)], corpus),
        lambda: ontobuild.find_hypernyms(value, corpus),
    ):
        with pytest.raises(ontobuild.InputError, match="not a string"):
            call()


@pytest.mark.parametrize("pair", [None, "ox", ("lion",), ("lion", "cat", "animal")])
def test_a_malformed_pair_is_an_input_error(corpus, pair):
    with pytest.raises(ontobuild.InputError, match="a term and a parent"):
        ontobuild.check_pairs([pair], corpus)


def test_paths_expand_the_home_directory(corpus, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    (tmp_path / "terms.txt").write_text("lion\nzebra\n")
    (tmp_path / "pairs.csv").write_text("term,parent\nlion,animal\n")
    options = {"corpus": f"~/{corpus.name}", "embeddings": False}
    assert "zebra" in get_labels(ontobuild.organize("~/terms.txt", "animal", **options))
    assert ontobuild.check_pairs("~/pairs.csv", **options)[0].evidence
