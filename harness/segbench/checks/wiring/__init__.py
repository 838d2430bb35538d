"""Checks that every pin is in contact, and that every segment and key works."""
