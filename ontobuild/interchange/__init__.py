"""SKOS, OWL, OBO and tables, in and out."""
