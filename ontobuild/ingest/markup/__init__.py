"""Markup languages to the document model: a builder, and one parser mapping for each language."""
