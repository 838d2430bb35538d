"""A toolkit for the spec of a turn-based game whose Reader has `ready` and `screen`."""
