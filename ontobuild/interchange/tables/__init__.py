"""Term lists, link tables and CSV output."""
