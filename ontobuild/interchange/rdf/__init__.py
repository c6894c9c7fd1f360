"""The taxonomy as RDF: its vocabulary, its IRIs, its triples and their syntaxes."""
