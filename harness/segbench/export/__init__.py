"""Writes a trace in forms that other programs show. docs/export.md describes them."""
