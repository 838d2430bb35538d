"""Finds the first real difference between two traces."""

from dataclasses import dataclass
from typing import Literal

from segbench.diff.align import Aligner, Mismatch
from segbench.diff.channels import Channels, describe_input
from segbench.diff.clock_ratio import pitch_ratio, time_ratio
from segbench.errors import InputError
from segbench.events import Event, Key, Line, Power, Supply, Tone
from segbench.picture import differing
from segbench.sounds import PITCH_TOLERANCE
from segbench.trace import Trace

_FLEETING_PICTURE = 0.05  # about three scans: whether two of them catch it is luck
_ROUNDING = 1e-6
_PROBES: dict[str, tuple[type[Event], ...]] = {
    "keys": (Key, Power, Supply),
    "tones": (Tone,),
    "lines": (Line,),
}


@dataclass(frozen=True)
class Difference:
    channel: Literal["inputs", "lcd", "tone", "lines", "length"]
    t_a: float
    t_b: float
    a: str
    b: str
    pictures: tuple[str, str]
    late_by: float | None = None


@dataclass(frozen=True)
class Comparison:
    ratio: float  # how many times as long things take in B
    pitch_ratio: float | None
    pictures: int
    difference: Difference | None
    not_compared: tuple[str, ...]
    marks: tuple[tuple[float, float], ...]  # the start and each input that both have, by each one's clock


def compare(trace_a: Trace, trace_b: Trace, known_ratio: float | None = None) -> Comparison:
    """With `known_ratio`, any other change of pace or pitch is a difference."""
    unprobed = [name for name in _PROBES if _lacks(trace_a, name) != _lacks(trace_b, name)]
    left_out = tuple(kind for name in unprobed for kind in _PROBES[name])
    a, b = Channels(trace_a, left_out), Channels(trace_b, left_out)
    for trace, channels in ((trace_a, a), (trace_b, b)):
        if not channels.lcd.values:
            raise InputError("the trace has no picture, so there is nothing to compare", trace.path)
    widths = len(a.lcd.values[0]), len(b.lcd.values[0])
    if widths[0] != widths[1]:
        raise InputError(
            f"its pictures have {widths[1]} digits, but those of {trace_a.path} have {widths[0]}",
            trace_b.path,
        )

    pitch = known_ratio or pitch_ratio(a, b)

    def same_picture(first: str, second: str) -> bool:
        return first == second or not differing(first, second)

    def same_tone(first: tuple[float, bool], second: tuple[float, bool]) -> bool:
        return (
            first[1] == second[1] and abs(first[0] - second[0] * (pitch or 1)) <= first[0] * PITCH_TOLERANCE
        )

    ratio = known_ratio or time_ratio(a, b, same_picture, same_tone) or pitch or 1.0
    if pitch and abs(ratio / pitch - 1) < PITCH_TOLERANCE and abs(ratio - _ratio_of_ends(a, b)) > _ROUNDING:
        ratio = pitch  # far more exact than times that are rounded to a scan

    differences = []
    shared = 0
    while shared < min(len(a.inputs), len(b.inputs)):
        if describe_input(a.inputs[shared]) != describe_input(b.inputs[shared]):
            break
        shared += 1
    marks = a.marks[: shared + 2], b.marks[: shared + 2]

    def note(
        channel: Literal["inputs", "lcd", "tone", "lines", "length"], at: Mismatch, seen: list[str]
    ) -> None:
        pictures = a.lcd.at(at.t_a + _ROUNDING) or "", b.lcd.at(at.t_b + _ROUNDING) or ""
        differences.append(Difference(channel, at.t_a, at.t_b, seen[0], seen[1], pictures, at.late_by))

    if at := Aligner((a.lcd, b.lcd), marks, ratio, same_picture, _FLEETING_PICTURE).first_mismatch():
        note(
            "lcd", at, [a.lcd.at(at.t_a + _ROUNDING) or "nothing", b.lcd.at(at.t_b + _ROUNDING) or "nothing"]
        )
    if at := Aligner((a.tone, b.tone), marks, ratio, same_tone).first_mismatch():
        note("tone", at, [_tone_text(*x.tone.at(t + _ROUNDING)) for x, t in ((a, at.t_a), (b, at.t_b))])
    if at := Aligner((a.lines, b.lines), marks, ratio, lambda x, y: bool(x == y)).first_mismatch():
        active = [x.lines.at(t + _ROUNDING) for x, t in ((a, at.t_a), (b, at.t_b))]
        note("lines", at, [" ".join(sorted(names)) or "no line on" for names in active])

    ends = Mismatch(marks[0][-1], marks[1][-1])
    if shared < max(len(a.inputs), len(b.inputs)):
        note(
            "inputs",
            ends,
            [describe_input(x.inputs[shared]) if x.inputs[shared:] else "the end" for x in (a, b)],
        )
    elif _one_ends_early(a, b, ratio):
        note("length", ends, [f"ends at {x.end:.3f} s" for x in (a, b)])
    # The glass says most, so it wins a near tie.
    first = min(differences, key=lambda each: each.t_a - 0.1 * (each.channel == "lcd"), default=None)
    pictures, in_common = min(len(a.lcd.values), len(b.lcd.values)), tuple(zip(*marks, strict=True))[:-1]
    return Comparison(ratio, pitch, pictures, first, tuple(unprobed), in_common)


def _lacks(trace: Trace, name: str) -> bool:
    """The emulator sees every pin, so what its trace lacks did not happen; a capture may not have."""
    has_some = any(type(event) is _PROBES[name][0] for event in trace.events)
    return not has_some and trace.header.get("target") != "emulator"


def _ratio_of_ends(a: Channels, b: Channels) -> float:
    return b.end / a.end if a.end else 1.0


def _one_ends_early(a: Channels, b: Channels, ratio: float) -> bool:
    """A scenario's last wait is either fixed or ends on the unit's own cue; a trace cut off fits neither."""
    tail_a, tail_b = (x.end - x.marks[-2] for x in (a, b))
    slack = 0.1 + 0.04 * max(tail_a, tail_b)
    return not tail_a * min(ratio, 1) - slack <= tail_b <= tail_a * max(ratio, 1) + slack


def _tone_text(hz: float, noise: bool) -> str:
    return f"{hz:.0f} Hz{' noise' * noise}" if hz else "silence"
