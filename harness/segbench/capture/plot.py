"""Draws a capture's channels: the whole of it, and beside that a few scans or a chosen span."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes

from segbench.capture.findings import drive_lines
from segbench.capture.inspection import Inspection
from segbench.render.figures import label, saved_figure
from segbench.support.errors import InputError
from segbench.support.progress import Progress
from segbench_fixtures.captures.model import Block, Channel
from segbench_fixtures.captures.survey import ChannelSurvey

_MAX_LANES = 72
_COLUMNS = 1200
_CLOSE_UP_CYCLES, _CLOSE_UP_EDGES = 3, 60
_COLOURS = {"COM": "#c2410c", "SEG": "#1d4ed8", None: "#374151"}
_LONGEST_LABEL = 32


class _Envelope:
    """The least and greatest value of each channel in each column of the plot."""

    def __init__(self, start: float, end: float, channels: Sequence[Channel]) -> None:
        self.borders = np.linspace(start, end, _COLUMNS + 1)
        self._channels = channels
        self.low = np.full((_COLUMNS, len(channels)), np.nan, np.float32)
        self.high = self.low.copy()
        self._held = np.full((1, len(channels)), np.nan, np.float32)
        self._reached = -np.inf

    def add(self, block: Block) -> None:
        borders, step = self.borders, 1 << 16
        for first in range(0, len(block.times), step):
            times = block.times[first : first + step]
            if self._reached > borders[-1]:
                return
            values = np.vstack([self._held, block.values(self._channels, slice(first, first + step))])
            until = block.end if first + step >= len(block.times) else times[-1]
            # What holds at a column's left border belongs to it too.
            begun = np.flatnonzero((borders[:-1] >= self._reached) & (borders[:-1] <= until))
            self._widen(begun, values[times.searchsorted(borders[begun], "right")], None)
            columns = borders.searchsorted(times, "right") - 1
            inside = (columns >= 0) & (columns < _COLUMNS)
            if inside.any():
                touched, firsts = np.unique(columns[inside], return_index=True)
                rows = values[1:][inside]
                self._widen(touched, np.fmin.reduceat(rows, firsts), np.fmax.reduceat(rows, firsts))
            self._held, self._reached = values[-1:], until

    def _widen(self, columns: np.ndarray, low: np.ndarray, high: np.ndarray | None) -> None:
        self.low[columns] = np.fmin(self.low[columns], low)
        self.high[columns] = np.fmax(self.high[columns], low if high is None else high)


def _close_up(found: Inspection) -> tuple[float, float] | None:
    if found.lock:
        drive = found.lock.fit.drive
        start = float(found.lock.fit.scans.starts[0]) - drive.phase / 2
        length = _CLOSE_UP_CYCLES * drive.scan * (2 if drive.type == "B" else 1)
    else:
        busiest = max(found.survey.channels, key=lambda each: each.edges)
        if not busiest.frequency:
            return None
        length = _CLOSE_UP_EDGES / 2 / busiest.frequency
        start = min(busiest.rising.first, busiest.falling.first) - length / 50
    start = max(start, found.survey.start)
    return (start, min(start + length, found.survey.end)) if length < found.length / 2 else None


def plot_capture(
    found: Inspection, output: Path, span: tuple[float, float] | None, progress: Progress
) -> None:
    """`span` is in seconds from the start, and may go on past the end."""
    if span and span[0] >= min(span[1], found.length):
        raise InputError(f"--from must be before --to and before the end, at {found.length:.6g} s")
    every = found.survey.channels
    busiest = {each.channel for each in sorted(every, key=lambda each: -each.edges)[:_MAX_LANES]}
    lanes = [each for each in every if each.channel in busiest]
    start = found.survey.start
    close_up = (start + span[0], start + min(span[1], found.length)) if span else _close_up(found)
    spans = [(start, start + (found.length or 1e-6)), *([close_up] if close_up else [])]
    envelopes = [_Envelope(*each, [lane.channel for lane in lanes]) for each in spans]
    for block in found.capture.blocks():
        for envelope in envelopes:
            envelope.add(block)
        progress("Drawing", block.progress)

    height = sum(0.7 if lane.channel.analog else 0.24 for lane in lanes)
    with saved_figure(output, (14, min(24, max(2.0, height)) + 1), dpi=120) as figure:
        widths = [1, 2] if close_up else [1]
        [axes] = figure.subplots(1, len(spans), sharey=True, squeeze=False, width_ratios=widths)
        for axis, envelope in zip(axes, envelopes, strict=True):
            _draw(axis, envelope, lanes, found)
        if close_up:
            axes[0].axvspan(close_up[0] - start, close_up[1] - start, color="#fde047", alpha=0.5, zorder=0)
        title = [label(found.capture.path.name, 80)]
        title += [next(drive_lines(found.lock))] if found.lock else []
        title += [f"the {len(lanes)} busiest of {len(every)} channels"] * (len(lanes) < len(every))
        figure.suptitle("   ".join(title), fontsize=10)


def _draw(axis: Axes, envelope: _Envelope, lanes: list[ChannelSurvey], found: Inspection) -> None:
    times = (envelope.borders[:-1] + envelope.borders[1:]) / 2 - found.survey.start
    labels = []
    for place, lane in enumerate(lanes):
        bottom, top = (lane.lowest, lane.highest) if lane.channel.analog else (0.0, 1.0)
        low, high = (
            (edge[:, place] - bottom) / (top - bottom or 1) * 0.74 - 0.37 - place
            for edge in (envelope.low, envelope.high)
        )
        role = found.role(lane.channel)
        axis.fill_between(times, low, high, step="mid", color=_COLOURS[role], linewidth=0.7)
        if not lane.channel.analog:  # or a lane that stays high looks like one that stays low
            axis.fill_between(times, -0.37 - place, low, step="mid", color=_COLOURS[role], alpha=0.12, lw=0)
        name = lane.channel.name
        name = name if len(name) <= _LONGEST_LABEL else f"…{name[-_LONGEST_LABEL:]}"  # a VCD's differ last
        name += f" ({role})" if role and role not in name.upper() else ""
        labels.append(name + (f"\n{bottom:.3g} to {top:.3g} V" if lane.channel.analog else ""))
    axis.set_yticks(-np.arange(len(lanes)), labels)
    axis.set_xlim(*(envelope.borders[[0, -1]] - found.survey.start))
    axis.set_ylim(0.4 - len(lanes), 0.6)
    axis.set_xlabel("seconds from the start" if found.capture.timed else "samples")
    axis.grid(axis="x", color="#e5e7eb")
    axis.set_axisbelow(True)
