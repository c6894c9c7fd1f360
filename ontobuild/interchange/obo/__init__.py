"""The taxonomy in the OBO flat file format, version 1.4."""
