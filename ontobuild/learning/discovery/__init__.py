"""Learn from a corpus without a given root: its domain, and the roots that it supports."""
