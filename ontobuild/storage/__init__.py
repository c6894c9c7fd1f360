"""Where a taxonomy is kept: the project file and Neo4j."""
