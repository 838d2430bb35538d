"""Judges a unit against its manual."""
