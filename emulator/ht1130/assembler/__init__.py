"""The assembler. docs/reference/assembler.md describes its language."""
