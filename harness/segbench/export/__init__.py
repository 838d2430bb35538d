"""Writes a trace in forms that other programs show. docs/reference/export.md describes them."""
