"""Exports a chart of the segments, keys, output lines and tones against time."""

import math
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from numpy.typing import NDArray

from segbench.export.job import Job
from segbench.render.figures import label, saved_figure
from segbench.trace.events import Key, Line, Tone
from segbench.trace.picture import bits, each_segment

MAX_ROWS = 1024
_COLUMNS = 1600  # time is cut into this many, which bounds the file's size however long the trace
_DARK, _UNPROBED, _LIT = range(3)
_ROW_INCHES, _TONE_INCHES, _WIDTH_INCHES, _DPI = 0.11, 1.2, 14, 140
_LONGEST_LABEL = 40
_SHORTEST_SPAN = 0.01

Chart = NDArray[np.uint8]


class _TimeAxis:
    def __init__(self, job: Job) -> None:
        self.start, self.end = job.start, max(job.end, job.start + _SHORTEST_SPAN)

    def columns(self, comes: float, goes: float) -> slice:
        """At least one if the span is on the chart at all, so that nothing is too brief to be seen."""
        if goes < self.start or comes > self.end:
            return slice(0, 0)
        scale = _COLUMNS / (self.end - self.start)
        first = min(max(0, math.floor((comes - self.start) * scale)), _COLUMNS - 1)
        return slice(first, max(first + 1, round((min(goes, self.end) - self.start) * scale)))


def export_plot(job: Job) -> None:
    time = _TimeAxis(job)
    panels = [(*_segment_chart(job, time), "#1b2a1b")]
    for kind, colour in ((Key, "#1f5fbf"), (Line, "#a04000")):
        if switches := job.switches(kind):
            chart = np.array([_switch_row(changes, time) for changes in switches.values()])
            panels.append(([f"{kind.__name__.lower()} {name}" for name in switches], chart, colour))
    tones = [event for event in job.trace.events if isinstance(event, Tone)]
    heights = [_ROW_INCHES * max(2, len(labels)) for labels, _, _ in panels] + [_TONE_INCHES] * bool(tones)

    with saved_figure(job.output, (_WIDTH_INCHES, sum(heights) + 1.2), _DPI) as figure:
        axes = figure.subplots(len(heights), sharex=True, squeeze=False, height_ratios=heights)[:, 0]
        for each, (labels, chart, colour) in zip(axes, panels, strict=False):
            _draw_rows(each, labels, chart, colour, time)
        if tones:
            _draw_tones(axes[-1], tones, time)
        unprobed = " (grey: not known)" if (panels[0][1] == _UNPROBED).any() else ""
        name = label(job.trace.path.name, _LONGEST_LABEL)
        axes[0].set_title(f"{name}: lit segments{unprobed}", fontsize=11)
        axes[0].tick_params(top=True, labeltop=True)
        axes[-1].set(xlabel="time (s)", xlim=(time.start, time.end))


def _segment_chart(job: Job, time: _TimeAxis) -> tuple[list[str], Chart]:
    """Mapped segments in the map's order, then any other that is ever lit. With no map, all in pin order."""
    panel = job.panel
    labels = job.device.labels if job.device else {}
    lit_in, unprobed_in = [0] * _COLUMNS, [0] * _COLUMNS
    ever_lit = 0
    for comes, goes, picture in job.shown():
        lit, unprobed = bits(picture)
        ever_lit |= lit
        for column in range(_COLUMNS)[time.columns(comes, goes)]:
            lit_in[column] |= lit
            unprobed_in[column] |= unprobed
        job.progress((goes - time.start) / (time.end - time.start))
    others = [segment for segment in each_segment(ever_lit) if segment not in labels]
    segments = [*labels, *others] if labels or len(panel.segments) > MAX_ROWS else panel.segments
    if len(segments) > MAX_ROWS:
        raise job.error(f"a plot has room for {MAX_ROWS:,} segments, and this one needs {len(segments):,}")
    segments = segments or panel.segments[:1]

    def rows(masks: list[int]) -> Chart:
        return np.array([[mask >> segment & 1 for mask in masks] for segment in segments], np.uint8)

    names = [f"{labels.get(segment, '')}  {panel.name(segment)}".strip() for segment in segments]
    return names, np.maximum(rows(lit_in) * _LIT, rows(unprobed_in) * _UNPROBED)


def _switch_row(changes: Sequence[tuple[float, bool]], time: _TimeAxis) -> Chart:
    row = np.full(_COLUMNS, _DARK, np.uint8)
    for (comes, active), (goes, _) in pairwise([*changes, (math.inf, False)]):
        if active:
            row[time.columns(comes, goes)] = _LIT
    return row


def _draw_rows(axes: Axes, labels: list[str], chart: Chart, colour: str, time: _TimeAxis) -> None:
    edges = np.linspace(time.start, time.end, _COLUMNS + 1)
    for state, shade in ((_UNPROBED, "#c8c8c8"), (_LIT, colour)):
        rows, columns = np.nonzero(np.diff(chart == state, prepend=False, append=False))
        for row in np.unique(rows):
            comes, goes = edges[columns[rows == row]].reshape(-1, 2).T
            x, y = np.stack([comes, goes, goes, comes], 1), row + np.array([-0.5, -0.5, 0.5, 0.5])
            bars = Path.make_compound_path_from_polys(np.stack(np.broadcast_arrays(x, y), 2))
            axes.add_artist(PathPatch(bars, facecolor=shade, linewidth=0))
    axes.set_ylim(len(labels) - 0.5, -0.5)
    axes.set_yticks(range(len(labels)), [label(name, _LONGEST_LABEL) for name in labels], fontsize=6)
    axes.tick_params(axis="y", length=0)
    axes.hlines(np.arange(len(labels) - 1) + 0.5, time.start, time.end, "#e4e4e4", linewidth=0.6)


def _draw_tones(axes: Axes, tones: list[Tone], time: _TimeAxis) -> None:
    marks: dict[bool, set[tuple[int, int, int]]] = {False: set(), True: set()}
    for tone, following in pairwise([*tones, Tone(math.inf, 0)]):
        columns = time.columns(tone.t, following.t)
        if tone.tone and columns.stop:
            marks[tone.noise].add((round(tone.tone), columns.start, columns.stop))
    seconds = (time.end - time.start) / _COLUMNS
    for noise, name, colour in ((False, "tone", "#13795b"), (True, "noise", "#b0308a")):
        if marks[noise]:
            hz, first, last = np.array(sorted(marks[noise])).T
            spans = time.start + first * seconds, time.start + last * seconds
            axes.hlines(hz, *spans, colour, linewidth=2.5, label=name, rasterized=len(hz) > _COLUMNS)
    if any(marks.values()):
        axes.legend(loc="center right", bbox_to_anchor=(-0.045, 0.5), frameon=False, handlelength=0.8)
    axes.set(ylabel="Hz", ylim=(0, None))
    axes.grid(color="#e4e4e4")
