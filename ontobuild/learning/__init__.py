"""Bootstrapping, ranking, validation, confidence and structure. No I/O."""
