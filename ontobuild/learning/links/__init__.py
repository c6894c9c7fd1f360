"""Stage 4: score each concept against its possible ancestors."""
