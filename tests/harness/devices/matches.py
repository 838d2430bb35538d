"""The small device of docs/new-device.md, taken from the page itself."""

import re

from tests.outside import ROOT

PAGE = (ROOT / "docs" / "new-device.md").read_text("utf-8")


def save_matches(folder, *edits):
    """Each edit is a file's name, a text in it and its replacement."""
    files = dict(re.findall(r"`matches/([\w.]+)`:\n\n```\w+\n(.*?)```", PAGE, re.S))
    for name, old, new in edits:
        assert files[name].count(old) == 1, old
        files[name] = files[name].replace(old, new)
    (folder / "matches").mkdir()
    for name, text in files.items():
        (folder / "matches" / name).write_text(text, "utf-8")
    return folder / "matches"
