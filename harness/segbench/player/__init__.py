"""`segbench play`: a unit on a local page, to be played by hand, recorded and debugged.

`server.py` serves `page/`, and `player.py` runs the unit by the wall clock.
"""
