"""Learns from a live unit while a person types: a real unit's cards cannot be written down beforehand."""

import sys
from dataclasses import replace
from itertools import count
from pathlib import Path

from segbench.device import Device
from segbench.errors import InputError
from segbench.files import make_folder, write_file
from segbench.learn.folder import unused_name
from segbench.learn.layout import Layout
from segbench.learn.lesson import MapLesson, learn_from
from segbench.learn.notebook import Notebook
from segbench.session import Session

_DOUBTS_AT_A_TIME = 5
_GREETING = (
    "Type a step (press DEAL, wait 2s) or what the glass shows (bank 2000; lit poker).\n"
    "`undo` takes back the last statement, and `done` ends."
)


def converse(live: Session, layout: Layout, folder: Path, like: Device | None) -> MapLesson:
    """Keeps the trace and the statements in the folder, so that they can be added to or corrected later."""
    make_folder(folder)
    name = unused_name(folder, "live")
    trace, notes = folder / f"{name}.jsonl", folder / f"{name}.txt"
    live.record_to(trace)
    notebook = Notebook(Path("typed"), layout, live, trace.name)
    _say(_GREETING)
    for number in count(1):
        print("> ", end="", file=sys.stderr, flush=True)
        line = sys.stdin.readline()
        if not line or line.strip().lower() in ("done", "quit", "exit"):
            break
        before = notebook.moments.copy()
        try:
            if line.strip().lower() == "undo":
                notebook.restore(before[:-1])
            else:
                notebook.read_line(line, number)
            if notebook.moments and notebook.moments != before:
                _say(learn_from(notebook, folder, like).text(_DOUBTS_AT_A_TIME))
        except InputError as error:
            notebook.restore(before)
            _say(f"{error}\nThat line is left out.")
        write_file(notes, notebook.transcript(folder))
    lesson = learn_from(notebook, folder, like)
    return replace(lesson, saved=lesson.saved.with_written(notes.name, trace.name))


def _say(text: str) -> None:
    print(text, file=sys.stderr)
