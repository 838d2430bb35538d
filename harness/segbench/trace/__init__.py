"""What can be seen of a unit from outside, as events, and the trace files that keep them.

`probes.py` says what a source could not see. Whatever judges or compares a trace goes by that.
"""
