"""Traces of emulated play, to be filmed."""

from pathlib import Path

from segbench.dut.session import Session
from segbench.emulation.target import EmulatorOptions
from segbench.support import formats
from segbench.trace.probes import count_kinds
from segbench.trace.trace_file import Trace
from segbench.validation.limits import Limits
from segbench.validation.runner import soak_unit
from tests.films import play_tour_slowly


def recorded(device, play, **options):
    events = []
    with Session.emulated(device, EmulatorOptions(**options)) as session:
        session.listen(events.append)
        play(session)
        session.wait(2)
        header = formats.TRACE.header | dict(session.target.origin)
    header |= {"device": device.name, "segs": device.face.panel.segs, "coms": device.face.panel.coms}
    return Trace(Path("played.jsonl"), header, events, count_kinds(events))


def played(device, hands, seed=0, pause=1.0, stop_at=None, **options):
    """The spec's own random play, with a pause before each key."""

    def play(session):
        press = session.target.press

        def slowly(*arguments):
            session.wait(pause)
            press(*arguments)

        session.target.press = slowly
        soak_unit(session, Limits(hands=hands, seed=seed, stop_at=stop_at))

    return recorded(device, play, seed=seed, **options)


def toured(device, seed=0, seconds=60, **options):
    return recorded(device, lambda session: play_tour_slowly(session, seconds, seed), seed=seed, **options)
