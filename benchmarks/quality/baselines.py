"""Other systems' results on the same data. They are published or were measured once."""

SCISPACY_TERMS = {
    "animal": "272, 0.74",
    "person": "323, 0.70",
    "food": "229, 0.68",
    "plant": "195, 0.64",
    "disease": "132, 0.54",
    "drug": "94, 0.58",
    "vehicle": "59, 0.58",
}
"""Confirmed terms and precision of scispaCy 0.6's HyponymDetector on the Wikipedia corpus."""

TEXEVAL_EDGE_F1 = (
    ("Head words alone", "29.6", "36.5", "27.5"),
    ("TAXI", "29.9", "36.7", "27.9"),
    ("TAXI with Poincaré embeddings", "30.9", "41.4", "34.1"),
)

PAIR_AVERAGE_PRECISION = (
    ("Hearst counts, Wikipedia and Gigaword", "0.49", "0.71", "0.74"),
    ("The same, low-rank", "0.76", "0.83", "0.96"),
)
