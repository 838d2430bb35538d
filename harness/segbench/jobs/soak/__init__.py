"""Monitored random play of many emulated units, whose result depends only on the seed."""
