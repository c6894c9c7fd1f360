"""Check a taxonomy's export: SKOS integrity, ROBOT's error rules and logical consistency."""
