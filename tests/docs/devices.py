"""The devices that the manual builds, taken from its pages."""

import re

from tests.docs.pages import DOCS


def save_device(page, name, folder, *edits):
    """Each edit is a file's name, a text in it and its replacement."""
    files = dict(
        re.findall(rf"`{name}/([\w.]+)`:\n\n```\w+\n(.*?)```", (DOCS / page).read_text("utf-8"), re.S)
    )
    for file, old, new in edits:
        assert files[file].count(old) == 1, old
        files[file] = files[file].replace(old, new)
    (folder / name).mkdir()
    for file, text in files.items():
        (folder / name / file).write_text(text, "utf-8")
    return folder / name


def save_matches(folder, *edits):
    return save_device("new-device.md", "matches", folder, *edits)


def save_timer(folder, *edits):
    return save_device("time.md", "timer", folder, *edits)
