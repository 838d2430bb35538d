"""A `Record` as terminal text, JSON, JUnit XML and one HTML page, and the folder that holds them.

`kinds.py` lists each kind of report and its files.
"""
