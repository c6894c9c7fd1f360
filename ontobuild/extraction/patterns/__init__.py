"""The lexico-syntactic patterns: their cues, and a parser for each construction."""
