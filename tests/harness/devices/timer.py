"""The kitchen timer of docs/time.md, taken from the page itself."""

import re

from tests.outside import ROOT

PAGE = (ROOT / "docs" / "time.md").read_text("utf-8")


def save_timer(folder, *edits):
    """Each edit is a file's name, a text in it and its replacement."""
    files = dict(re.findall(r"`timer/([\w.]+)`:\n\n```\w+\n(.*?)```", PAGE, re.S))
    for name, old, new in edits:
        assert files[name].count(old) == 1, old
        files[name] = files[name].replace(old, new)
    (folder / "timer").mkdir()
    for name, text in files.items():
        (folder / "timer" / name).write_text(text, "utf-8")
    return folder / "timer"
