"""The terms of a text, apart from their links: candidates, definitions and abbreviations."""
