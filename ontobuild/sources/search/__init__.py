"""Search services as sources: phrases go out, and snippets go through the extractor."""
