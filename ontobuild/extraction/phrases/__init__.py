"""The grammar of noun phrases: terms, coordinated terms, categories and subjects."""
