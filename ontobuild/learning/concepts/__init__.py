"""Stage 2: merge the candidates that name one concept, and choose labels."""
