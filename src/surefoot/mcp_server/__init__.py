"""Surefoot as an MCP server, for an assistant that has a model of its own."""
