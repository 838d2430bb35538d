"""Plots of a run: its numbers from end to end, and its fields, keys and tones over short windows."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from segbench.device.device import Device
from segbench.observe.fields import Choice, Number, shown
from segbench.render.figures import figure_png, plain_text
from segbench.trace.events import Event, Key, Picture, Tone

_MAX_POINTS = 4000
_WIDTH = 10.5
_INK, _BANDS = "#1f4e79", ("#d6e4f0", "#b4cde4")


@dataclass
class Window:
    start: float
    end: float
    mark: float | None = None
    fields: dict[str, list[tuple[float, str]]] = field(default_factory=lambda: defaultdict(list))
    keys: list[Key] = field(default_factory=list)
    tones: list[Tone] = field(default_factory=list)


class RunPlots:
    """Takes one pass over the events, and keeps a bounded amount however long the run was."""

    def __init__(self, device: Device, events: Iterable[Event], windows: list[Window]) -> None:
        kinds = device.reader.FIELDS
        self._numbers: dict[str, list[tuple[float, float]]] = {
            n: [] for n in kinds if type(kinds[n]) is Number
        }
        banded = [name for name in kinds if type(kinds[name]) in (Choice, Number)]
        self._least_gap = 0.0
        observer = device.observer()
        for event in events:
            observer(event)
            readings = observer.fields(event.t) if type(event) is Picture else None
            if readings:
                self._keep_numbers(event.t, readings)
            for window in windows:
                if event.t <= window.end:
                    _keep_in(
                        window, event, {name: shown(readings[name]) for name in banded} if readings else {}
                    )
        self.last_picture = observer.picture

    def _keep_numbers(self, t: float, readings: dict[str, object]) -> None:
        for name, points in self._numbers.items():
            value = readings[name]
            if isinstance(value, int) and (
                not points or (value != points[-1][1] and t - points[-1][0] >= self._least_gap)
            ):
                points.append((t, value))
                if len(points) > _MAX_POINTS:
                    del points[1::2]
                    self._least_gap = 2 * t / _MAX_POINTS

    @plain_text()
    def overview_png(self) -> bytes | None:
        series = {name: points for name, points in self._numbers.items() if points}
        if not series:
            return None
        figure = Figure(figsize=(_WIDTH, 0.6 + 1.15 * len(series)), layout="constrained")
        rows = figure.subplots(len(series), sharex=True, squeeze=False)[:, 0]
        for axes, (name, points) in zip(rows, series.items(), strict=True):
            axes.step(
                [t / 60 for t, _ in points], [value for _, value in points], where="post", color=_INK, lw=0.8
            )
            if max(value for _, value in points) > 200 * max(1, min(value for _, value in points)):
                axes.set_yscale("symlog", linthresh=1, linscale=1.5)
                axes.yaxis.set_major_formatter("{x:,.0f}")
                axes.locator_params(axis="y", numticks=4)
            axes.set_ylabel(name)
            axes.grid(alpha=0.3)
        rows[-1].set_xlabel("minutes")
        return figure_png(figure)


def _keep_in(window: Window, event: Event, texts: dict[str, str]) -> None:
    early = event.t < window.start
    for name, text in texts.items():
        changes = window.fields[name]
        if early:
            changes.clear()
        if not changes or changes[-1][1] != text:
            changes.append((max(event.t, window.start), text))
    if isinstance(event, Tone):
        window.tones = [*([] if early else window.tones), event]
    elif isinstance(event, Key) and not early:
        window.keys.append(event)


@plain_text()
def window_png(window: Window) -> bytes:
    names = sorted({event.key for event in window.keys})
    heights = [max(len(window.fields), 1), max(len(names), 1) * 0.7, 3]
    figure = Figure(figsize=(_WIDTH, 0.7 + 0.27 * sum(heights)), layout="constrained")
    fields, keys, tones = figure.subplots(3, sharex=True, height_ratios=heights)
    _draw_fields(fields, window)
    for row, name in enumerate(names):
        edges = [event for event in window.keys if event.key == name]
        times = [window.start] * (not edges[0].down) + [event.t for event in edges] + [window.end]
        presses = [(down, up - down) for down, up in zip(times[::2], times[1::2], strict=False)]
        keys.broken_barh(presses, (row - 0.35, 0.7), color=_INK)
    _label_rows(keys, names or ["no keys"])
    for tone, end in zip(window.tones, [*(each.t for each in window.tones[1:]), window.end], strict=False):
        if tone.tone:
            tones.hlines(tone.tone, tone.t, end, color="#888" if tone.noise else _INK, lw=2)
    tones.margins(y=0.15)
    tones.set(ylabel="tone, Hz", xlabel="seconds", xlim=(window.start, window.end), ylim=(0, None))
    tones.ticklabel_format(axis="x", useOffset=False)
    if window.mark is not None:
        for axes in (fields, keys, tones):
            axes.axvline(window.mark, color="#c62828", lw=1.2)
    return figure_png(figure)


def _draw_fields(axes: Axes, window: Window) -> None:
    seconds_a_letter = (window.end - window.start) / 150
    for row, changes in enumerate(window.fields.values()):
        ends = [t for t, _ in changes[1:]] + [window.end]
        for index, ((start, text), end) in enumerate(zip(changes, ends, strict=True)):
            if text != "none":
                axes.barh(row, end - start, 0.85, left=start, color=_BANDS[index % 2])
                if end - start > len(text) * seconds_a_letter:
                    axes.text((start + end) / 2, row, text, ha="center", va="center", size=7.5)
    _label_rows(axes, list(window.fields) or ["no fields"])


def _label_rows(axes: Axes, names: list[str]) -> None:
    axes.set_yticks(range(len(names)), names, size=8)
    axes.set_ylim(len(names) - 0.4, -0.6)
