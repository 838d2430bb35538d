"""Measures validation by the firmware faults that it catches. `emulation/mutants.py` makes the faults."""
