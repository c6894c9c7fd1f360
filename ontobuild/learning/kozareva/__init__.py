"""The bootstrapping method of Kozareva, Hovy and Riloff (2009)."""
