"""Write a taxonomy to Neo4j, rank it there, and turn the edits made there into decisions."""
