"""Stage 3: find the concepts that fall under the root."""
