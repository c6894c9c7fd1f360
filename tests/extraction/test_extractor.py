"""Behaviour that depends on the document around a sentence: offsets, usage and truncation."""

import pytest

from ontobuild.extraction import extractor
from ontobuild.extraction.extractor import extract_batch, extract_mentions
from ontobuild.extraction.patterns import scanning
from ontobuild.extraction.sentences import MAX_CONTEXT_LENGTH
from ontobuild.model.documents import Document, Origin


def extract_text(text, title="", *, clipped=False):
    return list(extract_mentions(Document(text, Origin("notes.txt", title), clipped)))


def extract_labels(text, title="", *, clipped=False):
    mentions = extract_text(text, title, clipped=clipped)
    return [term.label + "*" * term.named for mention in mentions for term in mention.terms]


def test_mention_has_its_sentence_and_the_spans_of_its_phrases():
    sentence = "Dr. Lee (b. 1950. Leeds) keeps 🦢 large birds, e.g. geese[2] and swans."
    text = f"A heading\nIt rained on St. Ives. {sentence} Nobody minds."
    [mention] = extract_text(text, "Diary")
    assert (mention.sentence, mention.offset) == (sentence, text.index("Dr."))
    assert mention.origin == Origin("notes.txt", "Diary")
    surface_forms = [sentence[each.start : each.end] for each in (mention.parent, *mention.terms)]
    assert surface_forms == ["large birds", "geese", "swans"]
    assert all(term.plural for term in mention.terms)


@pytest.mark.parametrize(
    ("sentence", "parent", "rival"),
    [
        ("Diseases of cattle such as anthrax are rare.", "disease", "cattle"),
        ("We know the diets of large cats such as tigers.", "large cat", "diet"),
        ("We know a variety of large cats such as tigers.", "large cat", None),
    ],
)
def test_the_less_likely_parent_is_the_rival(sentence, parent, rival):
    [mention] = extract_text(sentence)
    assert (mention.parent.label, mention.rival and mention.rival.label) == (parent, rival)


@pytest.mark.parametrize(
    ("text", "term"),
    [
        ("Natto is a dish. Many dislike natto.", "natto"),
        ("Natto is a village. Many live in Natto.", "Natto*"),
        ("The Sand Martin is a bird. All Sand Martins dig.", "sand martin"),
        ("The Sand Martin is a pub. It opens late.", "Sand Martin*"),
    ],
)
def test_usage_distinguishes_a_name_from_a_common_noun(text, term):
    assert extract_labels(text) == [term]


@pytest.mark.parametrize(
    ("text", "label", "surface_form", "is_plural"),
    [
        ("We saw structures such as villi.", "villus", "villi", True),
        ("We saw openings such as ostia.", "ostia", "ostia", False),
        ("We saw openings such as ostia. One ostium was shut.", "ostium", "ostia", True),
        ("We saw foods such as moules. Moules is cheap.", "moules", "moules", False),
        ("We saw salts such as borates. The lack of borates is odd.", "borate", "borates", True),
        ("We saw scans such as X-ray (XR) images.", "X-ray image", "X-ray (XR) images", True),
    ],
)
def test_usage_decides_number_and_the_span_is_unchanged(text, label, surface_form, is_plural):
    [term] = extract_text(text)[0].terms
    assert (term.label, term.plural) == (label, is_plural)
    assert text[term.start : term.end] == surface_form


def test_a_title_is_a_subject_whatever_its_syntax():
    text = "It is common. Failure to thrive is a childhood condition."
    assert extract_labels(text, "Failure to Thrive") == ["failure to thrive"]
    assert extract_labels(text) == []


def test_a_word_that_a_dash_joins_to_the_cue_is_still_a_plural():
    [mention] = extract_text("We saw large cats–such as lions.")
    assert (mention.parent.label, mention.parent.plural) == ("large cat", True)


def test_a_title_names_the_subject_of_the_first_sentence():
    text = 'Anne Marie "Annie" Smith (born 1950) is a painter.'
    assert extract_labels(text, "Annie Smith (painter)") == ["Annie Smith*"]
    assert extract_labels("Paul Smith is a painter.", "Annie Smith") == ["Paul Smith*"]


@pytest.mark.parametrize(
    ("snippet", "expected"),
    [
        ("keeps cats such as lions, tigers and snow leo", ["lion", "tiger"]),
        ("keeps cats such as lions and ...", ["lion"]),
        ("keeps cats such as lions and tigers.", ["lion", "tiger"]),
        ("keeps birds such as owls and birds of", ["owl"]),
        ("leopards, lions and other cats live", ["lion"]),
        ("lions and other big", []),
        ("is far ... horses and other fish are rare", []),
        ("cats such as lions are rare", []),
        ("the dhole is a pest, they say", []),
        ("Otters are mammals that swim", ["otter"]),
        ("Lions are mammals that swim", []),
    ],
)
def test_a_snippet_loses_only_the_phrases_at_its_edges(snippet, expected):
    assert extract_labels(snippet, "Otter", clipped=True) == expected


def test_a_line_without_a_full_stop_is_parsed_in_bounded_windows():
    text = "we saw many large birds such as barn owls and sea eagles in the park; " * 300
    mentions = extract_text(text)
    assert len(mentions) == 300
    assert {(each.parent.label, *(term.label for term in each.terms)) for each in mentions} == {
        ("large bird", "barn owl", "sea eagle")
    }
    assert max(len(each.sentence) for each in mentions) < 2 * MAX_CONTEXT_LENGTH + 20


def test_a_list_longer_than_the_context_yields_no_partial_term():
    assert set(extract_labels("They keep cats such as " + "snow leopards, " * 100_000)) == {
        "snow leopard"
    }


def test_scanning_in_blocks_changes_nothing(monkeypatch):
    text = "Owls eat rodents such as mice, voles and many other animals. " * 40
    expected = extract_text(text)
    monkeypatch.setattr(scanning, "_BLOCK_LENGTH", 37)
    assert len(expected) == 80
    assert extract_text(text) == expected


@pytest.mark.parametrize("batch_size", [1, 2, 3, 500])
def test_mentions_are_independent_of_batching(monkeypatch, batch_size):
    texts = [
        "The cougar, also known as the puma, is a cat. Owls eat rodents such as mice.",
        "No cue stands here.",
        "Tin is a metal. They grow peas and other legumes.",
        "Otters are mammals.",
        "Lesions such as diverticula are common.",
        "A diverticulum may bleed.",
    ]
    documents = [Document(text, Origin("notes.txt")) for text in texts for _ in range(2)]
    documents += [documents[0], documents[0]]
    monkeypatch.setattr(extractor, "_BATCH_SIZE", 1)
    separate = [mention for document in documents for mention in extract_mentions(document)]
    monkeypatch.setattr(extractor, "_BATCH_SIZE", batch_size)
    assert [term.label for term in separate[1].terms] == ["cougar", "puma"]
    assert list(extract_batch(documents)) == separate
