"""Runs a device's spec on a unit, and draws up the record.

The keys are pressed by the spec's driver (`runner.py`) or by a scenario (`scripted.py`), or were pressed
in a recording (`recorded.py`). The other modules withdraw verdicts that were not earned.
"""
