"""The private Neo4j server: its download, configuration and lifecycle."""
