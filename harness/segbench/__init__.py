"""Test LCD games by their keys, glass and sound."""
