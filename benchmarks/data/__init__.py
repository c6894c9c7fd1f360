"""The public data of the benchmarks: manifest, download, verification and parsing."""
