"""One reader for each file format, imported on first use."""
