"""Listens for a device's `tune` step."""

from itertools import pairwise

from segbench.checks.steps import attempt
from segbench.dut.session import Session
from segbench.observe.sound.source import SourceWatch
from segbench.trace.events import Event, Tone

TUNE_SECONDS = 1.0
_LONGEST_CLICK = 0.15  # an unclear stretch that is too brief to hide a tune


def plays_tune(session: Session, restart: bool) -> bool | None:
    """None if a microphone could not tell."""
    start, events = session.time, list[Event]()
    was_unclear = session.observer.fields(start)["sounding"] is None
    with session.listening(events.append):
        attempt(session, "tune", restart)
        session.wait(TUNE_SECONDS)
    tones = [each for each in events if type(each) is Tone]
    if any(map(SourceWatch().is_the_units, events)):
        return True
    doubts = [(start, was_unclear), *((each.t, bool(each.unclear or each.tone)) for each in tones)]
    since = start
    for (_, is_doubted), (end, _) in pairwise([*doubts, (session.time, False)]):
        if not is_doubted:
            since = end
        elif end - since > _LONGEST_CLICK:
            return None
    return False
