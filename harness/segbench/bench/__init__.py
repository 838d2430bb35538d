"""A unit wired to a fixture and instruments, as a target.

`settings.py` reads the bench file, `bench.py` opens the connections, and `target.py` drives the unit through
them. The drivers themselves are in `segbench_fixtures`.
"""
