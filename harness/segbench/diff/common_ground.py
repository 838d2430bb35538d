"""Cuts two traces down to what both could see."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial, reduce
from itertools import groupby
from operator import and_

from segbench.support.quantities import counted
from segbench.trace.events import Event, Key, Picture, Power, Supply
from segbench.trace.picture import bits, masked
from segbench.trace.probes import ANY_OTHER_KEY, LONGEST_HIDDEN, POWER, Signal, channel_of, keys_named, named
from segbench.trace.trace_file import Trace

_LONGEST_BLUR = 5.0  # seconds


@dataclass(frozen=True)
class Side:
    trace: Trace  # with only what both could see
    hidden_inputs: Sequence[float]  # when it had one that the other could not see
    unprobed_digits: frozenset[int]
    missed: Sequence[Signal]  # those on which only the other has events, and which this one could not see


@dataclass(frozen=True)
class CommonGround:
    a: Side
    b: Side
    not_compared: tuple[str, ...]
    missed_by_b: tuple[str, ...]
    is_untimed: bool  # as when neither could see some key, which may so have been pressed at any time
    doubt: str | None
    timing: float  # how far out the two together say that their times may be

    @property
    def is_filmed(self) -> bool:
        return any(side.trace.coverage.stated.is_filmed for side in (self.a, self.b))

    @property
    def off_glass(self) -> int:
        return self.a.trace.coverage.stated.off_glass | self.b.trace.coverage.stated.off_glass


def common_ground(a: Trace, b: Trace, keys: Collection[str]) -> CommonGround:
    """`keys` are the device's, if it is known."""
    missed = [one.coverage.unseen(other.coverage.moved) for one, other in ((a, b), (b, a))]
    left_out = {*missed[0], *missed[1]}
    unprobed = _never_probed(a), _never_probed(b)
    digits = unprobed[0] | unprobed[1]
    power_ups = _power_up(a), _power_up(b)
    sides = []
    for index, trace in enumerate((a, b)):
        kept, hidden = list[Event](), []
        for event in _masked(trace.events, digits):
            if event is power_ups[index]:
                kept += [event] * all(power_ups)
            elif channel_of(event) not in left_out:
                kept.append(event)
            elif isinstance(event, Key | Power | Supply):
                hidden.append(event.t)
        sides.append(Side(replace(trace, events=kept), hidden, unprobed[index], missed[index]))

    doubts = [
        f"{trace.path.name} has no event of {', '.join(named(silent))}, though the other has: "
        "a probe may have been loose, or the unit may differ"
        for trace, channels in zip((a, b), missed, strict=True)
        if (silent := list(filter(trace.coverage.is_probed, channels)))
    ]
    if a.panel and len(digits) == a.panel.digits:
        doubts.append("no SEG was probed in both traces")
    hidden_for = [_seconds_hidden(trace) for trace in (a, b)]
    doubts += [
        f"the glass could not be seen for much of {trace.path.name}; check the camera's view"
        for trace, seconds in zip((a, b), hidden_for, strict=True)
        if seconds > min(LONGEST_HIDDEN, trace.duration / 2)
    ]
    unseen = [[f"what could not be seen for {seconds:.1f} s"] * (seconds > 0) for seconds in hidden_for]
    never = _never_seen(a), _never_seen(b)
    for side, mask in zip(unseen, (never[0], never[1] & ~never[0]), strict=True):
        side += [f"{counted(mask.bit_count(), 'segment')} that the camera never saw"] * bool(mask)
    off_glass = a.coverage.stated.off_glass | b.coverage.stated.off_glass
    if a.panel and 2 * (never[0] | never[1]).bit_count() > (a.panel.mask & ~off_glass).bit_count():
        doubts.append("most of the glass was never seen; check the camera's view")
    inputs = keys_named(keys or [ANY_OTHER_KEY])
    is_untimed = bool(b.coverage.unseen(a.coverage.unseen([*inputs, POWER])))
    gaps_a, gaps_b = _at_times_unprobed(a), _at_times_unprobed(b)
    not_compared = (*_segs_text(a, gaps_a | gaps_b), *_channels_text(left_out, a, b), *unseen[0], *unseen[1])
    if shortest := max(each.coverage.stated.shortest_picture for each in (a, b)):
        not_compared += (f"pictures of under {shortest:g} s",)
    missed_by_b = (*_segs_text(a, gaps_b - gaps_a), *named(missed[1]), *unseen[1])
    timing = a.coverage.stated.worst_timing + b.coverage.stated.worst_timing
    return CommonGround(
        sides[0], sides[1], not_compared, missed_by_b, is_untimed, "; ".join(doubts) or None, timing
    )


def _power_up(trace: Trace) -> Power | None:
    """The one that it begins with, which a capture may have without a probe."""
    first = next((event for event in trace.events if isinstance(event, Key | Power | Supply)), None)
    return first if type(first) is Power and first.power else None


def _gaps(trace: Trace) -> list[frozenset[int]]:
    """A glass that is not driven is blank all over, so such a picture does not tell what was probed."""
    if trace.coverage.stated.is_filmed:  # its gaps come and go
        return []
    pictures = {event.lcd for event in trace.events if type(event) is Picture and event.lcd.strip("0")}
    return [
        frozenset(place for place, digit in enumerate(lcd) if digit == "?") if "?" in lcd else frozenset()
        for lcd in pictures
    ]


def _never_seen(trace: Trace) -> int:
    """The segments that a camera could not read in any picture."""
    if not trace.coverage.stated.is_filmed:
        return 0
    return reduce(and_, (bits(event.lcd)[1] for event in trace.events if type(event) is Picture))


def _seconds_hidden(trace: Trace) -> float:
    """From a camera. Segments that change too fast are not hidden, unless most do so for long."""
    stated, seen, seconds = trace.coverage.stated, ~_never_seen(trace), 0.0
    pictures = [event for event in trace.events if type(event) is Picture]
    spans = zip(pictures, [*(picture.t for picture in pictures[1:]), trace.duration], strict=False)
    on_glass = (trace.panel.mask & ~stated.off_glass).bit_count() if trace.panel else 0

    def is_a_blur(span: tuple[Picture, float]) -> bool:
        return span[0].changing and 2 * bits(span[0].lcd)[1].bit_count() > on_glass

    for are_blurs, alike in groupby(spans, is_a_blur):
        run = list(alike)
        if are_blurs and (length := run[-1][1] - run[0][0].t) > _LONGEST_BLUR:
            seconds += length
        seconds += sum(end - each.t for each, end in run if stated.hides(each, seen) and not each.changing)
    return seconds


def _never_probed(trace: Trace) -> frozenset[int]:
    return frozenset.intersection(*_gaps(trace) or [frozenset()])


def _at_times_unprobed(trace: Trace) -> frozenset[int]:
    return frozenset[int]().union(*_gaps(trace))


def _masked(events: Sequence[Event], digits: frozenset[int]) -> Iterator[Event]:
    mask = cache(partial(masked, digits=digits))
    for event in events:
        yield replace(event, lcd=mask(event.lcd)) if digits and type(event) is Picture else event


def _channels_text(left_out: Collection[Signal], a: Trace, b: Trace) -> list[str]:
    """The keys, or the lines, are named only if others were compared."""
    compared = {channel.kind for channel in a.coverage.moved | b.coverage.moved if channel not in left_out}
    parts = []
    for kind in ("keys", "batteries", "supply", "tones", "lines"):
        some = [channel for channel in left_out if channel.kind == kind]
        parts += [kind] if some and some[0].name and kind not in compared else named(some)
    return parts


def _segs_text(trace: Trace, digits: frozenset[int]) -> list[str]:
    if not (digits and trace.panel):
        return []
    segs = sorted({place * trace.panel.segs // trace.panel.digits for place in digits})
    runs = [[seg for _, seg in run] for _, run in groupby(enumerate(segs), lambda pair: pair[1] - pair[0])]
    listed = " ".join(f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs)
    return [f"SEG{'s' * (len(segs) > 1)} {listed}"]
