"""Pure operations on a finished taxonomy: normalization, curation, review, diff and traversal."""
