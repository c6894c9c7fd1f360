"""Properties that hold for any text."""

from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st

from ontobuild.extraction import phrase_parser
from ontobuild.extraction.extractor import extract_mentions
from ontobuild.extraction.inflection import pluralize_label, singularize_label
from ontobuild.extraction.patterns.catalogue import PATTERNS
from ontobuild.extraction.sentences import MAX_CONTEXT_LENGTH
from ontobuild.extraction.tagging import tag_text
from ontobuild.model.documents import Document, Origin

ORIGIN = Origin("notes.txt", "John Keats")
CUES = st.sampled_from([cue for pattern in PATTERNS for cue in pattern.cues]).flatmap(
    lambda cue: st.sampled_from(cue.surface_forms)
)
EXAMPLES = [sentence for pattern in PATTERNS for sentence in pattern.examples]
TECHNICAL_SENTENCES = [
    line.partition("\t")[0]
    for line in Path(__file__).with_name("technical_sentences.tsv").read_text("utf-8").splitlines()
    if not line.startswith("#")
]
WORDS = st.sampled_from(sorted({word for sentence in EXAMPLES for word in sentence.split()}))
SYMBOLS = st.sampled_from([*" ,.;:()[]\"'_-…\n\t", "  ", ", and ", " of ", "'s", "İ", "ß", "𝒳"])
FRAGMENTS = st.one_of(CUES, WORDS.map(" {}".format), SYMBOLS, st.text(max_size=3))
RANDOM_TEXT = st.lists(FRAGMENTS, max_size=30).map("".join)
NOUNS = st.sampled_from(["otter", "mouse", "snow leopard", "goose", "wolf", "ox", "barn owl"])


@st.composite
def mutate_example(draw):
    text = draw(st.sampled_from(EXAMPLES + TECHNICAL_SENTENCES))
    for _ in range(draw(st.integers(1, 3))):
        index = draw(st.integers(0, len(text)))
        text = text[:index] + draw(FRAGMENTS) + text[index + draw(st.integers(0, 4)) :]
    return text


def check_mentions(text, *, clipped=False):
    mentions = list(extract_mentions(Document(text, ORIGIN, clipped)))
    for mention in mentions:
        sentence = mention.sentence
        assert text[mention.offset : mention.offset + len(sentence)] == sentence
        assert len(sentence) < 2 * MAX_CONTEXT_LENGTH + 100
        assert "\n" not in sentence
        assert mention.terms
        for phrase in filter(None, (mention.parent, mention.rival, *mention.terms)):
            assert 0 <= phrase.start < phrase.end <= len(sentence)
            surface_form = sentence[phrase.start : phrase.end]
            assert surface_form == surface_form.strip()
            assert phrase.label == " ".join(phrase.label.split()) != ""
            # A label may gain shared words, or be the title, but keeps its own first letter.
            assert surface_form[0].lower() in phrase.label.lower() or phrase.label == ORIGIN.title
        assert all(term.label != mention.parent.label for term in mention.terms)
    return mentions


@settings(max_examples=600)
@given(st.one_of(RANDOM_TEXT, mutate_example()), st.booleans())
def test_any_text_gives_well_formed_mentions(text, clipped):
    check_mentions(text, clipped=clipped)


@given(st.one_of(st.text(), RANDOM_TEXT))
def test_tags_line_up_with_the_text(text):
    assert len(tag_text(text)) == len(text)


@given(RANDOM_TEXT, st.sampled_from(EXAMPLES))
def test_an_earlier_paragraph_only_shifts_the_offsets(paragraph, sentence):
    def list_positions(text, shift):
        return [
            (each.offset - shift, each.pattern, [term.start for term in each.terms])
            for each in check_mentions(text)
            if each.offset >= shift
        ]

    assert list_positions(f"{paragraph}\n{sentence}", len(paragraph) + 1) == list_positions(
        sentence, 0
    )


@given(st.lists(NOUNS, min_size=2, max_size=7, unique=True), st.sampled_from([" and ", ", or "]))
def test_a_list_comes_out_whole_and_singular(nouns, conjunction):
    plurals = [pluralize_label(noun) for noun in nouns]
    for text in (
        f"We saw animals such as {', '.join(plurals[:-1])}{conjunction}{plurals[-1]} there.",
        f"We saw {', '.join(plurals)}{conjunction}other animals there.",
    ):
        [mention] = check_mentions(text)
        assert [term.label for term in mention.terms] == nouns
        assert [text[term.start : term.end] for term in mention.terms] == plurals


@given(
    st.lists(st.sampled_from(["igneous", "fibrous", "chronic", "viral"]), min_size=2, unique=True),
    NOUNS,
    st.sampled_from(
        [
            "We saw specimens such as {modifiers} {plural}.",
            "There are several types of {singular}: {modifiers}.",
            "The {plural} can be classified into {modifiers} types.",
        ]
    ),
)
def test_every_coordinated_modifier_gets_the_head(modifiers, noun, template):
    text = template.format(
        modifiers=f"{', '.join(modifiers[:-1])} and {modifiers[-1]}",
        singular=noun,
        plural=pluralize_label(noun),
    )
    [mention] = check_mentions(text)
    assert [term.label for term in mention.terms] == [f"{word} {noun}" for word in modifiers]


@given(st.lists(st.sampled_from("BCDEK"), min_size=2, unique=True))
def test_every_coordinated_code_gets_the_prefix(codes):
    text = f"We saw additives such as formula {', '.join(codes[:-1])} and {codes[-1]} there."
    [mention] = check_mentions(text)
    assert [term.label for term in mention.terms] == [f"formula {code}" for code in codes]


@given(st.one_of(RANDOM_TEXT, mutate_example()), st.data())
def test_phrase_parser_returns_spans_within_the_sentence(text, data):
    for sentence in phrase_parser.iterate_sentences(Document(text, ORIGIN)):
        assert text.startswith(sentence.text, sentence.offset)
        index = data.draw(st.integers(0, len(sentence.text)))
        phrases = [
            *phrase_parser.parse_terms(sentence),
            *phrase_parser.parse_genera(sentence, index),
            phrase_parser.parse_phrase_after(sentence, index),
            phrase_parser.parse_category_after(sentence, index),
        ]
        for phrase in filter(None, phrases):
            assert 0 <= phrase.start < phrase.end <= len(sentence.text)
            assert phrase.label


@given(st.data())
def test_a_snippet_cut_anywhere_gives_no_part_of_a_term(data):
    text = "Zoos keep wild animals such as snow leopards, birds of prey and African wild dogs, too."
    start = data.draw(st.integers(0, text.index(" such")))
    end = data.draw(st.integers(text.index("snow"), len(text)))
    ellipsis = data.draw(st.sampled_from(["", "...", " … "]))
    for mention in check_mentions(ellipsis + text[start:end] + ellipsis, clipped=True):
        assert mention.parent.label == "wild animal"
        complete_terms = {"snow leopard", "bird of prey", "African wild dog"}
        assert {term.label for term in mention.terms} <= complete_terms


@given(st.one_of(st.text(), RANDOM_TEXT))
def test_inflection_keeps_the_number_of_words(text):
    for inflect in (singularize_label, pluralize_label):
        assert len(inflect(text).split()) == len(text.split())
