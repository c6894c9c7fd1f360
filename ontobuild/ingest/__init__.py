"""Files to documents: discovery, decompression, chunking and one reader for each format."""
