"""Print the seconds that scispaCy's HyponymDetector takes over a JSON list of texts.

It runs in the peer's own environment. Loading the model is not timed, and the entity
recogniser, which the detector does not need, is left out.
"""

import json
import re
import sys
import time
from pathlib import Path

SENTENCE_END = re.compile(r"(?<=[.!?])\s+|\n")
CUE = re.compile(r"such as|includ|especially|(?:and|or) other")  # those of its base patterns


def main(sample: str, sentences: str) -> None:
    """Read "all" the sentences, or only those with a "cue"."""
    import scispacy.hyponym_detector  # noqa: F401 - registers the pipe
    import spacy

    nlp = spacy.load("en_core_web_sm", exclude=["ner"])
    nlp.add_pipe("hyponym_detector", last=True, config={"extended": False})
    texts = json.loads(Path(sample).read_text())
    start = time.perf_counter()
    if sentences == "cue":
        units = [unit for text in texts for unit in SENTENCE_END.split(text) if CUE.search(unit)]
    else:
        units = [unit for text in texts for unit in text.splitlines()]
    if not sum(len(document._.hearst_patterns) for document in nlp.pipe(units)):
        sys.exit("The detector found nothing, so the timing is invalid.")
    print(time.perf_counter() - start)


if __name__ == "__main__":
    main(*sys.argv[1:])
