"""The assembler. docs/reference/assembler.md describes its language.

`program.py` runs the stages: preprocess, parse, link, lay out, allocate RAM, encode and check.
"""
