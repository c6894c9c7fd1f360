"""Stage 1: gather candidate terms, with what the text states about them."""
