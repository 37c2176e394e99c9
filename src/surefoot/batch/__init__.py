"""One task for every row of a file."""
