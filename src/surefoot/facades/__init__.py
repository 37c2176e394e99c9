"""`Browser` and `Page`."""
