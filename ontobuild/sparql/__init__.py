"""Read-only SPARQL 1.1 over a taxonomy."""
