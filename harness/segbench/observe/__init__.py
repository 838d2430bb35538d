"""Turns events into the fields that tests expect.

`lcd/` reads the glass and `sound/` names the tunes. A device's Reader says what its screens mean, and the
`Observer` puts them all together.
"""
