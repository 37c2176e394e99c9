"""Data from whole pages: cut into parts, read by a model, and put together again."""

from surefoot.extraction.extractor import Extract, Extractor

__all__ = ["Extract", "Extractor"]
