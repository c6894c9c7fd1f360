"""Stage 5: choose the links of the hierarchy, and give each its evidence."""
