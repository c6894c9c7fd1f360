"""Read ontology files (RDF, OBO and OBO Graphs JSON) into one kind of record."""
