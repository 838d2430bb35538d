"""Checks of a unit on a bench that need no spec: its wiring, its electrical figures, and the cross-check
against the emulator. Each gives a `Record`.

`loose_probes.py` withdraws any verdict that the bench may have caused.
"""
