"""Checks that every pin is in contact, and that every segment and key works.

`check.py` gives the verdicts. It exercises the unit by play where a Reader can say what a key did, and by
the ROM where none can.
"""
