"""Turns captures of a unit's pins into traces, for `inspect` and `decode`.

`segbench_fixtures` reads the files and the LCD's drive. Here the channels get their roles, doubts are
settled or refused, and several passes are merged.
"""
