"""Monitored random play of many emulated units, whose result depends only on the seed.

`plan.py` shares out the hands, and `journal.py` keeps the totals. A failure is recorded again as steps,
and shrunk to a short scenario.
"""
