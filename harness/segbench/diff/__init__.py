"""Compares traces of units whose RC clocks differ. docs/reference/traces.md says what is a difference."""
