"""The local web server: the live explorer page, and a SPARQL endpoint."""
