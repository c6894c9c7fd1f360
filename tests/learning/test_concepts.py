"""Senses, variants, names and empty categories, on short model-written texts."""

import pytest

import ontobuild

PLANTS = [
    "The border holds plants such as roses, tulips and lilies.",
    "Shade suits plants such as ferns, mosses and ivy.",
    "Roses, ferns, orchids and other plants filled the glasshouse.",
    "Gardeners grow plants such as daisies, tulips and roses from seed or cuttings.",
    "The fern is a plant that bears no flowers.",
    "The estuary is lined with plants such as refineries, smelters and steel mills.",
    "Refineries, factories, power stations and other plants draw on the river.",
    "Strikes closed plants such as factories, foundries and refineries.",
    "A smelter is a plant that wins metal from ore.",
]
ANIMALS = [
    "The park keeps animals such as lions, hyenas, zebras and cougars.",
    "Lions, hyaenas, giraffes and other animals gather at the pool.",
    "Larger animals such as giraffes and zebras drink first.",
    "Zebras, lions and other species are counted each year.",
    "The cougar, also known as the puma, is an animal of the Americas.",
    "Mammals such as lions, zebras and giraffes suckle their young.",
    "Mammals are animals with fur.",
]
PEOPLE = [
    "The museum honours people such as Picasso, Matisse and Rodin.",
    "A painter is a person who makes pictures.",
    "Painters such as Picasso, Claude Monet and Matisse worked in France.",
    "Claude Monet was a French painter.",
]


@pytest.fixture
def learn_taxonomy(tmp_path_factory):
    """Build from `texts`, each saved as a document of its own."""

    def build_from_texts(texts, root, *seeds):
        corpus = tmp_path_factory.mktemp("texts") / "corpus"
        corpus.mkdir()
        for number, text in enumerate(texts):
            (corpus / f"text{number:02}.txt").write_text(text)
        return ontobuild.build(root, seeds, corpus)

    return build_from_texts


def get_terms_by_label(taxonomy):
    return {term.label: term for term in taxonomy.terms}


@pytest.mark.parametrize(
    ("seed", "expected", "excluded"),
    [
        ("rose", {"fern", "tulip"}, {"factory", "refinery", "smelter", "foundry"}),
        ("refinery", {"factory", "smelter"}, {"fern", "rose", "tulip", "moss"}),
    ],
)
def test_the_seed_selects_the_sense(learn_taxonomy, seed, expected, excluded):
    found = get_terms_by_label(learn_taxonomy(PLANTS, "plant", seed)).keys()
    assert found >= expected
    assert found.isdisjoint(excluded)


def test_another_sense_is_left_out_with_its_reason_until_it_is_a_seed(learn_taxonomy):
    reasons = {
        entry.label: entry.reason for entry in learn_taxonomy(PLANTS, "plant", "rose").left_out
    }
    assert "another sense" in reasons["factory"]
    assert {"fern", "factory"} <= get_terms_by_label(
        learn_taxonomy(PLANTS, "plant", "rose", "refinery")
    ).keys()


def test_unlike_kinds_that_lists_join_are_one_sense(learn_taxonomy):
    texts = [
        "The reserve shelters animals such as lions, zebras and giraffes.",
        "Animals such as beetles, ants and wasps live in the dung.",
        "Zebras, ants, giraffes and other animals fled the fire.",
    ]
    assert {"giraffe", "beetle", "wasp"} <= get_terms_by_label(
        learn_taxonomy(texts, "animal", "lion")
    ).keys()


def test_a_parent_counts_without_its_inner_modifier(learn_taxonomy):
    texts = [
        "Diseases such as malaria, measles, cholera and gout were common.",
        "Infectious diseases such as cholera and malaria spread in the camp.",
        "An infectious disease is a disease that passes between hosts.",
        "Infectious diseases, including typhus and cholera, are reported weekly.",
        "Measles is an infectious viral disease.",
    ]
    links = {
        (link.term, link.parent): link for link in learn_taxonomy(texts, "disease", "malaria").links
    }
    (evidence,) = links["measles", "infectious disease"].evidence
    assert evidence.sentence == texts[-1]


def test_a_name_that_several_members_share_is_excluded(learn_taxonomy):
    texts = [
        *PEOPLE,
        "Painters such as Jan Brueghel, Pieter Brueghel and Picasso are on show.",
        "People such as Abraham Brueghel, Matisse and Ambrosius Brueghel painted flowers.",
        "The shop sells prints by painters such as Brueghel and Picasso.",
    ]
    taxonomy = learn_taxonomy(texts, "person", "Picasso")
    assert {"Jan Brueghel", "Matisse"} <= get_terms_by_label(taxonomy).keys()
    reasons = {entry.label: entry.reason for entry in taxonomy.left_out}
    assert reasons["Brueghel"]


def test_the_roots_own_head_word_is_not_put_under_it(learn_taxonomy):
    texts = [
        "Programming languages such as Python, Rust and Java are taught.",
        "Languages such as Python and Haskell are popular.",
    ]
    found = get_terms_by_label(learn_taxonomy(texts, "programming language", "Python"))
    assert "Rust" in found
    assert "language" not in found
    assert (
        get_terms_by_label(learn_taxonomy(texts, "programming language", "Python", "language"))
        == found
    )


def test_variants_and_stated_synonyms_are_one_concept(learn_taxonomy):
    terms = learn_taxonomy(ANIMALS, "animal", "lion").terms
    label_sets = [{term.label, *term.alt_labels} for term in terms]
    assert {"hyena", "hyaena"} in label_sets
    assert {"cougar", "puma"} in label_sets


def test_relative_and_empty_categories_are_dropped_and_their_members_kept(learn_taxonomy):
    found = get_terms_by_label(learn_taxonomy(ANIMALS, "animal", "lion"))
    assert {"giraffe", "zebra", "mammal"} <= found.keys()
    assert not [label for label in found if "larger" in label or "species" in label]


def test_a_sentence_repeated_across_documents_counts_once(learn_taxonomy):
    repeated, once = (
        {(link.term, link.parent): link.evidence for link in taxonomy.links}
        for taxonomy in (
            learn_taxonomy(ANIMALS + ANIMALS[:1] * 5, "animal", "lion"),
            learn_taxonomy(ANIMALS, "animal", "lion"),
        )
    )
    assert repeated == once
    assert len(once["hyena", "animal"]) == 2


def test_names_are_individuals_with_their_capitals(learn_taxonomy):
    taxonomy = learn_taxonomy(PEOPLE, "person", "picasso")
    found = get_terms_by_label(taxonomy)
    assert found["Picasso"].named
    assert not found["painter"].named
    assert ("Picasso", "painter") in {(link.term, link.parent) for link in taxonomy.direct_links}


def test_a_nationality_is_no_individual(learn_taxonomy):
    texts = [
        *PEOPLE,
        "The prize went to people such as Monet, Matisse and a Norwegian.",
        "Edvard Munch was a Norwegian painter.",
        "Sohlberg and other Norwegian painters stayed at home.",
        "Norwegian painters such as Dahl and Munch studied abroad.",
    ]
    found = get_terms_by_label(learn_taxonomy(texts, "person", "Picasso", "Norwegian"))
    assert found["Matisse"].named
    assert not found["Norwegian"].named


DISEASES = [
    "Diseases such as malaria, measles, hepatitis B and hepatitis C are reported weekly.",
    "Creutzfeldt-Jakob disease (CJD) is a disease of the brain.",
    "Diseases such as CJD, AIDS, COPD and malaria have no vaccine.",
    "Crohn's disease is a disease of the bowel.",
    "Diseases such as Crohn disease, COPD and AIDS are chronic.",
    "Gout is an ailment of the joints. Ailments such as gout and lumbago come with age.",
]


def test_abbreviations_and_possessives_are_merged_and_contrasts_are_not(learn_taxonomy):
    terms = learn_taxonomy(DISEASES, "disease", "malaria").terms
    label_sets = [{term.label, *term.alt_labels} for term in terms]
    assert {"Creutzfeldt-Jakob disease", "CJD"} in label_sets
    assert {"Crohn's disease", "Crohn disease"} in label_sets
    assert {"hepatitis B"} in label_sets
    assert {"hepatitis C"} in label_sets


def test_an_abbreviation_is_a_class_and_a_concept_has_the_texts_definition(learn_taxonomy):
    found = get_terms_by_label(learn_taxonomy(DISEASES, "disease", "malaria"))
    assert not found["AIDS"].named
    assert not found["COPD"].named
    assert "a disease of the brain" in found["Creutzfeldt-Jakob disease"].definition


def test_a_given_synonym_is_a_label_of_the_root(save):
    corpus = save("diseases.txt", "\n\n".join(DISEASES))
    found = get_terms_by_label(ontobuild.build("disease", "malaria", corpus, synonyms="ailment"))
    assert "ailment" in found["disease"].alt_labels
    assert "ailment" not in found
    assert {"gout", "lumbago"} <= found.keys()
