"""Is-a statements made by document structure: lists, headings, tables, glossaries and titles."""
