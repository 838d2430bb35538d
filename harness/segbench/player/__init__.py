"""`segbench play`: a unit on a local page, to be played by hand, recorded and debugged."""
