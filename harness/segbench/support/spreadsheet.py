"""Keeps text as text in a CSV file."""

import re


def spreadsheet_text(text: str) -> str:
    """An apostrophe stops a spreadsheet from running the cell as a formula. A plain number needs none."""
    is_formula = text.lstrip().startswith(("=", "+", "-", "@")) or text.startswith(("\t", "\r", "\n"))
    return f"'{text}" if is_formula and not re.fullmatch(r"-[0-9]+(\.[0-9]+)?", text) else text
