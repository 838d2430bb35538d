"""The assembler. docs/assembler.md describes its language."""
