"""The toolkit for the spec of a turn-based game whose Reader has `ready` and `screen`.

A `TurnSpec` gives rules that walk through a round with a `Script`, and ways to play it from a `Seat`.
This folder cuts play into turns and rounds for them. See docs/reference/spec.md.
"""
