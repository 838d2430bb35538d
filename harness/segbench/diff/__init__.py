"""Compares two traces of units whose RC clocks differ. docs/traces.md says what counts as a difference."""
