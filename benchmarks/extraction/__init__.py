"""Precision and recall of the sentence grammar on technical text."""
