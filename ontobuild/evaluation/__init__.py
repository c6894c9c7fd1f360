"""Scores against gold data, and agreement between annotators."""
