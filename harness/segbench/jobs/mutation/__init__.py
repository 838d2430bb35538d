"""Measures validation by the firmware faults that it catches."""
