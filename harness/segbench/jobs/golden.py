"""Golden traces: a test passes while the unit does what it did when the trace was accepted."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from segbench.device.trace_device import check_trace_of
from segbench.diff.compare import compare
from segbench.diff.explain import Explanation
from segbench.diff.left_out import LeftOut
from segbench.dut.session import Session
from segbench.observe.reader import Reader
from segbench.support.errors import InputError, NoVerdict, UnitFailure
from segbench.support.files import make_folder
from segbench.trace.events import Line, Tone
from segbench.trace.probes import count_kinds
from segbench.trace.trace_file import Trace, read_trace

_NAMES = ("golden", "this run")


def check_golden(
    session: Session, golden: Path, update: bool, picture: Path, ignore: str | Iterable[str] = ()
) -> list[str]:
    """Compares the trace so far with `golden`, or replaces it. A difference is drawn in `picture`.

    Returns the fields that were left out.
    """
    left_out = LeftOut(session.device, ignore)
    current = session.trace_so_far()
    current = replace(current, counts=count_kinds(current.events))
    if update:
        _refuse_if_empty(left_out, current)
        session.save_trace(golden)
        return []
    if not golden.is_file():
        raise InputError(
            "there is no such golden trace; run pytest with --segbench-update to record it", golden
        )

    accepted = read_trace(golden)
    check_trace_of(session.device, accepted)
    _refuse_if_empty(left_out, accepted, current)
    accepted, current = left_out.taken_from(accepted), left_out.taken_from(current)
    comparison = compare(accepted, current, _ratio_of_clocks(accepted, current), session.device.keys)
    if comparison.difference:
        # A Reader would make nonsense of a glass with parts left out.
        device = replace(session.device, reader=Reader) if left_out.segments else session.device
        explanation = Explanation(comparison, accepted, current, device)
        make_folder(picture.parent)
        explanation.save_png(picture, _NAMES)
        raise UnitFailure(
            f"the run differs from {golden}\n{explanation.text(_NAMES)}\nPicture: {picture}\n"
            + f"Left out: {left_out}\n" * bool(left_out.names)
            + "If the change is meant, run pytest with --segbench-update."
        )
    if comparison.doubt:
        raise NoVerdict(
            f"the run cannot be compared with {golden}: {comparison.doubt}. "
            "If a change is meant, run pytest with --segbench-update."
        )
    if comparison.missed_by_b:
        raise NoVerdict(f"this run did not probe {', '.join(comparison.missed_by_b)}, which {golden} has")
    return left_out.names


def _refuse_if_empty(left_out: LeftOut, *traces: Trace) -> None:
    events = (event for trace in traces for event in left_out.taken_from(trace).events)
    if left_out.is_whole_glass and not any(
        (type(each) is Tone and each.tone) or (type(each) is Line and each.on) for each in events
    ):
        raise InputError("every field is left out and the unit made no sound, so nothing is left to compare")


def _ratio_of_clocks(accepted: Trace, current: Trace) -> float | None:
    """An emulator knows its clock, so firmware that got slower all over cannot pass as a slow unit."""
    clocks = [trace.header.get("clock_hz") for trace in (accepted, current)]
    known = [clock for clock in clocks if isinstance(clock, int | float) and 1 <= clock <= 1e9]
    return known[0] / known[1] if len(known) == 2 else None
