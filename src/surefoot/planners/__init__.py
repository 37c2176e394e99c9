"""Whoever decides the next actions: plain commands, a recording or a model."""
