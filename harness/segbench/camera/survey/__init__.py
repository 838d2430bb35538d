"""Finds the segments of a glass that has no face yet, and draws one."""
