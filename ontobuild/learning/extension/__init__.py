"""Extend an existing taxonomy, with a parent ranker that is fitted to its own links."""
