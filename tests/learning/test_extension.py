"""`extend` and `suggest` on the sample corpus, with a model-written ontology."""

import csv
import io
import re
import shutil

import pytest

import ontobuild
from ontobuild import Status
from ontobuild.api.sources import open_learning_inputs
from ontobuild.learning.context import LearningContext
from ontobuild.learning.extension.names import NameIndex
from ontobuild.learning.given_terms import create_concepts, read_given_terms
from ontobuild.learning.links.feedback import adapt_to_decisions
from ontobuild.learning.links.scoring import score_links
from ontobuild.model.decisions import CurationConstraints
from ontobuild.model.progress import ignore_progress
from ontobuild.storage.project import rebuilding
from tests.learning.test_build import CORPUS
from tests.support.projects import get_parents

CHILDREN = {
    "animal": ["mammal", "bird", "reptile", "amphibian", "fish", "insect"],
    "mammal": ["lion", "wolf", "whale", "bat", "horse"],
    "bird": ["owl", "eagle", "hen", "duck"],
    "reptile": ["crocodile", "lizard", "snake", "turtle"],
    "amphibian": ["frog", "salamander"],
    "fish": ["shark", "salmon", "gold fish"],
    "insect": ["ant", "bee"],
}
PARENTS = {child: parent for parent, children in CHILDREN.items() for child in children}
PARENTS["termite"] = "animal"  # the text says that it is an insect


def get_iri(label):
    return f"http://purl.obolibrary.org/obo/ZOO_{label.replace(' ', '')}"


def write_ontology(path, parents=PARENTS):
    def get_id(label):
        return f"ZOO:{label.replace(' ', '')}"

    stanzas = [
        f"[Term]\nid: {get_id(top)}\nname: {top}" for top in {*parents.values()} - {*parents}
    ]
    stanzas += [
        f"[Term]\nid: {get_id(c)}\nname: {c}\nis_a: {get_id(p)}" for c, p in parents.items()
    ]
    path.write_text("\n\n".join(["format-version: 1.2\nontology: zoo", *stanzas]) + "\n")
    return path


def index_terms(taxonomy):
    return {term.label: term for term in taxonomy.terms}


@pytest.fixture(scope="module")
def shared_directory(tmp_path_factory):
    """Hold an extended project, and the cache that the tests share for speed."""
    directory = tmp_path_factory.mktemp("extension")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ONTOBUILD_CACHE", str(directory / "cache"))
        ontobuild.import_ontology(write_ontology(directory / "zoo.obo"), directory / "imported.db")
        shutil.copy(directory / "imported.db", directory / "extended.db")
        ontobuild.extend_taxonomy(directory / "extended.db", CORPUS)
    return directory


@pytest.fixture
def imported(shared_directory, tmp_path, monkeypatch):
    monkeypatch.setenv("ONTOBUILD_CACHE", str(shared_directory / "cache"))
    return shutil.copy(shared_directory / "imported.db", tmp_path / "imported.db")


@pytest.fixture
def extended(shared_directory, imported, tmp_path):
    return shutil.copy(shared_directory / "extended.db", tmp_path / "extended.db")


def test_it_proposes_each_kind_of_addition_and_changes_nothing_imported(imported, extended):
    before, after = ontobuild.load(imported), ontobuild.load(extended)
    terms, links = index_terms(after), {(link.term, link.parent): link for link in after.links}
    assert get_parents(after, "newt") == get_parents(after, "toad") == {"amphibian"}
    assert terms["newt"].status is Status.PROPOSED
    assert "The newt is an amphibian" in " ".join(
        e.sentence for e in links["newt", "amphibian"].evidence
    )
    assert not links["termite", "insect"].asserted
    assert "goldfish" not in terms
    assert "goldfish" in terms["gold fish"].alt_labels
    assert links["frog", "amphibian"].evidence
    for term in before.terms:
        assert (terms[term.label].id, terms[term.label].status) == (term.id, Status.IMPORTED)
    for link in before.links:
        kept = links[link.term, link.parent]
        assert (kept.asserted, kept.direct, kept.confidence) == (True, True, 1)
    assert all(link.evidence or link.passage for link in after.links if not link.asserted)


def test_a_missing_definition_is_proposed_and_an_imported_one_is_kept(imported, save):
    text = (
        "Crocodile\n\nA crocodile is a large reptile.\n\nReptiles such as lizards and skinks bask."
    )
    corpus = [
        save("crocodile.md", f"# {text}"),
        save("owl.md", "# Owl\n\nAn owl is a bird that hunts."),
    ]
    release = write_ontology(save("zoo.obo", ""))
    release.write_text(
        release.read_text().replace("name: owl", 'name: owl\ndef: "A night bird." []')
    )
    ontobuild.import_ontology(release, imported)
    terms = index_terms(ontobuild.extend_taxonomy(imported, corpus).taxonomy)
    assert terms["crocodile"].definition == "A crocodile is a large reptile."
    assert [each.kind for each in terms["crocodile"].proposals] == ["definition"]
    assert (terms["owl"].definition, terms["owl"].proposals) == ("A night bird.", ())
    ontobuild.export(imported, redacted := save("public.ttl", ""), evidence=False, overwrite=True)
    assert "large reptile" not in redacted.read_text()


@pytest.mark.parametrize("suffix", ["owl", "obo", "ttl"])
def test_additions_are_exported_as_the_models(extended, tmp_path, run, suffix):
    run("export", path := tmp_path / f"additions.{suffix}", "--additions-only", "-p", extended)
    text = path.read_text()
    assert "The model proposed this concept" in text
    assert "The model proposed the synonym goldfish" in text
    run("export", whole := tmp_path / f"whole.{suffix}", "-p", extended)
    assert get_parents(ontobuild.import_ontology(whole), "newt") == {"amphibian"}


def test_proposals_are_reviewed_and_explained_until_a_decision(extended):
    assert "proposed by the model" in str(ontobuild.explain(extended, "newt"))
    assert 'proposed the synonym "goldfish"' in str(ontobuild.explain(extended, "gold fish"))
    assert {"newt", "termite"} <= {item.term for item in ontobuild.review(extended)}
    ontobuild.accept(extended, "newt", "amphibian")
    ontobuild.add_synonym(extended, "gold fish", "goldfish")
    assert "newt" not in {item.term for item in ontobuild.review(extended)}
    assert "proposed the synonym" not in str(ontobuild.explain(extended, "gold fish"))


def test_a_second_run_changes_nothing(extended):
    before = ontobuild.load(extended)
    assert ontobuild.extend_taxonomy(extended, CORPUS).taxonomy == before


def test_decisions_and_proposals_outlast_a_run_and_a_release(extended, tmp_path):
    ids = {label: term.id for label, term in index_terms(ontobuild.load(extended)).items()}
    ontobuild.reject(extended, "toad")
    ontobuild.reject(extended, "termite", "insect")
    ontobuild.remove_synonym(extended, "gold fish", "goldfish")
    ontobuild.accept(extended, "newt", "amphibian")
    ontobuild.rename(extended, "gecko", "house gecko")
    release = write_ontology(tmp_path / "next.obo", PARENTS | {"newt": "salamander"})
    for step in ("extend", "import", "extend"):
        if step == "import":
            ontobuild.import_ontology(release, extended)
            ids["newt"], local_id = get_iri("newt"), ids["newt"]
        else:
            ontobuild.extend_taxonomy(extended, CORPUS)
        taxonomy = ontobuild.load(extended)
        terms = index_terms(taxonomy)
        assert terms.keys().isdisjoint({"toad", "gecko", "goldfish"})
        assert get_parents(taxonomy, "termite") == {"animal"}
        assert terms["gold fish"].alt_labels == ()
        assert (terms["newt"].id, terms["house gecko"].id) == (ids["newt"], ids["gecko"])
        assert terms["tortoise"].id == ids["tortoise"]
    assert terms["newt"].status is Status.IMPORTED
    assert {term.id: term.replaced_by for term in taxonomy.deprecated}[local_id] == ids["newt"]


def test_a_rejected_link_rules_out_the_parents_below_it(extended):
    ontobuild.reject(extended, "newt", "amphibian")
    taxonomy = ontobuild.extend_taxonomy(extended, CORPUS).taxonomy
    assert not get_parents(taxonomy, "newt") & {"amphibian", *CHILDREN["amphibian"]}


def test_decisions_move_a_builds_other_links_to_their_parent(imported):
    labels = ["toad", "newt", "salamander", "lizard", "amphibian", "reptile"]
    with open_learning_inputs(CORPUS, None, True, ignore_progress) as (source, embed):
        context = LearningContext(source, embed)
        graph, nodes, _ = read_given_terms(context, labels)
        scored = score_links(context, create_concepts(context, graph, nodes))
    links = frozenset({("toad", "amphibian"), ("newt", "amphibian")})
    rejected = adapt_to_decisions(scored, CurationConstraints(rejected_links=links)).probability
    accepted = adapt_to_decisions(scored, CurationConstraints(accepted_links=links)).probability
    assert rejected[2, 4] + 0.1 < scored.probability[2, 4] < accepted[2, 4]
    assert abs(rejected[3, 5] - scored.probability[3, 5]) < 0.03
    assert adapt_to_decisions(scored, CurationConstraints()) is scored


@pytest.mark.parametrize(
    "parents", [{"frog": "animal"}, {"amphibian": "animal", "frog": "amphibian"}]
)
def test_a_tiny_ontology_is_extended_without_a_measured_accuracy(imported, tmp_path, run, parents):
    ontobuild.import_ontology(
        write_ontology(tmp_path / "tiny.obo", parents), imported, overwrite=True
    )
    assert "too few leaves" in run("extend", "--corpus", CORPUS, "-p", imported).stdout
    assert get_parents(ontobuild.load(imported), "lion") == {"animal"}


def test_the_command_limits_itself_to_a_branch_and_can_be_reverted(imported, run):
    before = ontobuild.load(imported)
    output = run("extend", "--corpus", CORPUS, "--under", "Amphibians", "-p", imported).stdout
    assert "Held-out accuracy on 21 of" in output
    added = [link for link in ontobuild.load(imported).links if not link.asserted]
    assert "newt" in {link.term for link in added}
    assert {link.parent for link in added} <= {"amphibian", "frog", "salamander"}
    assert ontobuild.revert_build(imported).taxonomy == before


@pytest.mark.parametrize("parents", [{"oboe": "instrument"}, {"bat": "club", "mallet": "club"}])
def test_an_unrelated_ontology_gets_a_message(imported, tmp_path, run, parents):
    ontobuild.import_ontology(
        write_ontology(tmp_path / "other.obo", parents), imported, overwrite=True
    )
    content = imported.read_bytes()
    result = run("extend", "--corpus", CORPUS, "-p", imported, status=2)
    assert "shares nothing" in result.stderr
    assert imported.read_bytes() == content


def test_a_failure_while_storing_leaves_the_project_as_it_was(imported, monkeypatch):
    def interrupt(*arguments):
        raise KeyboardInterrupt

    before = ontobuild.load(imported)
    monkeypatch.setattr(rebuilding.write, "write_curation", interrupt)
    with pytest.raises(KeyboardInterrupt):
        ontobuild.extend_taxonomy(imported, CORPUS, embeddings=False)
    assert ontobuild.load(imported) == before


@pytest.mark.parametrize(
    "options", [(), ("--corpus", CORPUS), ("--corpus", CORPUS, "--no-embeddings")]
)
def test_a_list_gets_ranked_parents_as_csv(imported, run, save, options):
    terms = save("new.txt", "Barn Owls\nwasp\n")
    output = run("suggest", "--terms", terms, "--limit", 3, "-p", imported, *options).stdout
    rows = list(csv.DictReader(io.StringIO(output)))
    assert [row["term"] for row in rows] == ["Barn Owls"] * 3 + ["wasp"] * 3
    assert rows[0]["parent"] in {"owl", "bird"}
    confidences = [float(row["confidence"]) for row in rows[:3]]
    assert confidences == sorted(confidences, reverse=True)
    assert all(row["reason"] for row in rows)
    assert rows[3]["parent"] == "insect" or "--no-embeddings" in options


def test_a_term_of_the_taxonomy_gets_neither_its_descendants_nor_a_rejected_parent(imported):
    def list_parents(term):
        return [each.parent for each in ontobuild.suggest_parents(imported, term, limit=50).parents]

    assert not {"reptile", *CHILDREN["reptile"]} & set(list_parents("reptiles"))
    assert list_parents("termite")[0] == "insect"
    ontobuild.reject(imported, "termite", "insect")
    assert "insect" not in list_parents("termite")


@pytest.mark.parametrize("is_by_head", [True, False])
def test_the_ranker_learns_the_ontologys_own_convention(imported, tmp_path, is_by_head):
    materials = ["oak", "steel", "glass", "marble", "bamboo", "copper"]
    items = ["table", "chair", "shelf", "bench", "door", "lamp"]
    parents = dict.fromkeys([*materials, *items], "catalogue")
    parents |= {f"{m} {i}": i if is_by_head else m for m in materials for i in items}
    del parents["steel door"]
    taxonomy = ontobuild.import_ontology(write_ontology(tmp_path / "shop.obo", parents))
    result = ontobuild.suggest_parents(taxonomy, "steel door")
    assert result.parents[0].parent == ("door" if is_by_head else "steel")
    assert result.accuracy.parent > 0.7


def test_the_accuracy_is_held_out(imported, tmp_path):
    """Links that nothing predicts must score near chance, however well the model fits them."""
    groups = ["alpha", "beta", "gamma", "delta", "omega"]
    parents = dict.fromkeys(groups, "top")
    parents |= {f"x{hash((n, n * n)) % 10**6}": groups[n % 5] for n in range(100)}
    path = write_ontology(tmp_path / "noise.obo", parents)
    # A new term comes with no definition, so a leaf's own must not count either.
    path.write_text(re.sub(r"is_a: ZOO:(\w+)", r'\g<0>\ndef: "A \1." []', path.read_text()))
    taxonomy = ontobuild.import_ontology(path)
    assert ontobuild.suggest_parents(taxonomy, "x1").accuracy.parent < 0.45


def test_a_built_project_can_be_extended(imported, tmp_path, save):
    before = ontobuild.build("animal", "lion", CORPUS, project=(project := tmp_path / "built.db"))
    text = save(
        "new.txt", "Reptiles such as lizards, snakes and skinks bask. The skink is a reptile."
    )
    after = ontobuild.extend_taxonomy(project, text).taxonomy
    assert "reptile" in {link.parent for link in after.links if link.term == "skink"}
    assert {term.id for term in before.terms} < {term.id for term in after.terms}


def test_names_match_across_spellings_and_words_that_the_ontology_equates():
    conditions = ["cyst", "failure", "stone", "tumor", "abscess"]
    names = [[f"kidney {each}", f"renal {each}"] for each in conditions]
    index = NameIndex([*names, ["kidney injury"], ["leukemia type 2", "B-ALL"], ["milk chocolate"]])
    expected = {
        "Renal injuries": [5],
        "tumour of the kidney": [3],
        "type II leukaemia": [6],
        "leukemia type 3": [],
        "ball": [],
        "chocolate milk": [],
    }
    assert {label: index.find_concepts(label) for label in expected} == expected
