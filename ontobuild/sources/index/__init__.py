"""The on-disk index of a corpus: building it incrementally, and answering queries from it."""
