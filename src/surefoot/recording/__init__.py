"""Solved tasks on disk: the format, target matching and script export."""
