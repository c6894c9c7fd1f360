"""Find the contradictions in an OWL graph, and the axioms that each follows from."""
