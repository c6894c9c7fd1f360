"""The project file: one SQLite database with a result, its evidence and the decisions."""
