"""Captures of a unit's pins: what is in them, and their decoding into traces."""
