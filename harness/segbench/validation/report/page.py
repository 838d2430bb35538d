"""Writes a report folder, whose page needs no other file."""

import base64
from collections.abc import Iterable, Mapping
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from segbench.device import Device
from segbench.events import Event
from segbench.files import write_file
from segbench.validation.record import Record
from segbench.validation.report import wording
from segbench.validation.report.data import junit_xml, result_json
from segbench.validation.report.timeline import Timeline, Window, window_png

REPORT_FILES = ("report.html", "junit.xml", "result.json", "glass.png")
_OPENING_SECONDS = 30
_BEFORE, _AFTER = 8, 2
_MOST_TIMELINES = 10


def write_report(
    folder: Path, record: Record, labels: Mapping[str, str], device: Device, events: Iterable[Event]
) -> None:
    departures = sorted(
        (result for result in record.clauses if result.findings),
        key=lambda result: (result.verdict != "fail", result.findings[0].t),
    )
    opening = Window(0, min(_OPENING_SECONDS, max(record.duration, 1)))
    windows = {
        result.clause.id: Window(max(t - _BEFORE, 0), t + _AFTER, t)
        for result in departures[:_MOST_TIMELINES]
        for t in [result.findings[0].t]
    }
    timeline = Timeline(device, events, [opening, *windows.values()])
    overview = timeline.overview_png()
    sections = [result.clause.section for result in record.clauses]
    pictures = {result.findings[0].picture for result in departures}

    pages = Environment(
        loader=FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    page = pages.get_template("report.html.jinja").render(
        record=record,
        labels=labels,
        wording=wording,
        departures=departures,
        by_section=sorted(record.clauses, key=lambda result: sections.index(result.clause.section)),
        glasses={picture: _inline(device.face.png(picture)) for picture in pictures},
        timelines={clause: _inline(window_png(window)) for clause, window in windows.items()},
        opening=_inline(window_png(opening)),
        overview=overview and _inline(overview),
    )
    contents: tuple[str | bytes, ...] = (
        wording.printable(page),
        junit_xml(record, labels),
        result_json(record, labels),
        device.face.png(timeline.last_picture),
    )
    for name, content in zip(REPORT_FILES, contents, strict=True):
        write_file(folder / name, content)


def _inline(png: bytes) -> str:
    return f"data:image/png;base64,{base64.b64encode(png).decode()}"
