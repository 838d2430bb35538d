"""Learns from a live unit while a person types: a real unit's cards cannot be written down beforehand."""

import sys
from dataclasses import replace
from itertools import count
from pathlib import Path

from segbench.device.device import Device
from segbench.dut.session import Session
from segbench.jobs.learn.amending import KnownGlass
from segbench.jobs.learn.annotations import Annotations
from segbench.jobs.learn.folder import unused_name
from segbench.jobs.learn.job import MapReport, learn_from
from segbench.support.errors import InputError
from segbench.support.files import make_folder, write_file

_DOUBTS_AT_A_TIME = 5
_GREETING = (
    "Type a step (press DEAL, wait 2s) or what the glass shows (bank 2000; lit poker).\n"
    "`undo` takes back the last statement, and `done` ends."
)


def learn_interactively(
    live: Session, folder: Path, like: Device | None, known: KnownGlass | None
) -> MapReport:
    """Keeps the trace and the statements in the folder, so that they can be added to or corrected later."""
    make_folder(folder)
    name = unused_name(folder, "live")
    trace, notes = folder / f"{name}.jsonl", folder / f"{name}.txt"
    live.record_to(trace)
    annotations = Annotations(Path("typed"), like, live, trace.name, known)
    _say(_GREETING)
    for number in count(1):
        print("> ", end="", file=sys.stderr, flush=True)
        line = sys.stdin.readline()
        if not line or line.strip().lower() in ("done", "quit", "exit"):
            break
        before = annotations.statements.copy()
        try:
            if line.strip().lower() == "undo":
                annotations.restore(before[:-1])
            else:
                annotations.read_line(line, number)
            if annotations.statements and annotations.statements != before:
                _say(learn_from(annotations, folder).text(_DOUBTS_AT_A_TIME))
        except InputError as error:
            annotations.restore(before)
            _say(f"{error}\nThat line is left out.")
        write_file(notes, annotations.transcript(folder))
    report = learn_from(annotations, folder)
    return replace(report, saved=report.saved.with_written(notes.name, trace.name))


def _say(text: str) -> None:
    print(text, file=sys.stderr)
