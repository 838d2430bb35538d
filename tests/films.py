"""Makes films of emulated units as phones save them, each with its true pictures beside it as a trace."""

from contextlib import suppress
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from random import Random
from typing import NamedTuple

from segbench.device.device import Device, load_device
from segbench.device.scenario import load_scenario
from segbench.dut.session import Session
from segbench.emulation.target import EmulatorOptions
from segbench.export.film import Phone, export_film
from segbench.export.job import Job
from segbench.trace.events import Event, Key, Picture
from segbench.trace.picture import bits, is_blank
from segbench.trace.trace_file import Trace, read_trace

LASTING = 0.3
_EARLIEST, _LATEST = 0.04, 0.25  # that a decoded picture may be stamped
_NOT_FOR_PLAY = ("reset", "off", "mute", "sound", "pause", "light")


def truth_of(film: Path) -> Path:
    return film.with_suffix(".true.jsonl")


def play_at_random(session: Session, seconds: float, seed: int) -> None:
    random, device = Random(seed), session.device
    keys = [key for key in device.keys if not any(word in key.lower() for word in _NOT_FOR_PLAY)]
    wakers = [key for key in device.keys if "on" in key.lower().removeprefix("btn")[:2]] or keys
    pictures = [""]
    session.listen(lambda event: isinstance(event, Picture) and pictures.append(event.lcd))
    session.wait(min(seconds, 1))
    while session.time < seconds - 1.5:
        session.press(random.choice(wakers if is_blank(pictures[-1]) else keys))
        session.wait(random.uniform(0.2, 1))
    session.wait(max(0, seconds - session.time))


def play_tour_slowly(session: Session, seconds: float, seed: int) -> None:
    """The device's tour at a person's pace, and then random keys. The pauses change the cards."""
    random, device, keys = Random(seed), session.device, []
    session.listen(lambda event: isinstance(event, Key) and keys.append(event))
    for step in load_scenario(device.tour, device) if device.tour else ():
        if session.time > 0.8 * seconds:
            break
        with suppress(AssertionError):
            session.play_steps([step])
        if keys:
            session.wait(random.uniform(0.2, 0.8))
            keys.clear()
    play_at_random(session, seconds, seed)


def make_film(
    path: Path,
    device,
    seconds: float | None = None,
    scenario: Path | None = None,
    play=play_at_random,
    **phone,
) -> Trace:
    """Films a scenario, or random play, for at most `seconds`. Returns the truth, on the film's clock.

    `path` ends in .mp4 or .mov. The other arguments are those of `Phone`.
    """
    device, phone = device if isinstance(device, Device) else load_device(device), Phone(**phone)
    with Session.emulated(device, EmulatorOptions(seed=phone.seed)) as session:
        session.record_to(truth_of(path))
        if scenario:
            session.play(scenario)
            session.wait(0.5)
        else:
            play(session, seconds, phone.seed)
    truth = read_trace(truth_of(path))
    export_film(Job(truth, path, device, stop=seconds or truth.duration), phone)
    return truth


class Score(NamedTuple):
    lasting: int  # the true pictures that lasted 0.3 s
    missed: list[float]  # when each of those began that was not read whole and right
    invented: list[
        float
    ]  # the time of each decoded picture that disagrees with all that the glass then showed


def score(truth: list[Event], decoded: list[Event], on_glass: int, seconds: float) -> Score:
    """Compares the segments in the mask `on_glass`, in a film of that length."""
    shown = [(t, bits(lcd)[0] & on_glass) for t, lcd in _pictures(truth) if t < seconds]
    changes = [next(alike) for _, alike in groupby(shown, key=itemgetter(1))]
    ends = [*(t for t, _ in changes[1:]), seconds]
    spans = [(start, end, lit) for (start, lit), end in zip(changes, ends, strict=True)]
    if changes[0][0]:
        spans.insert(0, (0, changes[0][0], 0))
    given = [(t, *(mask & on_glass for mask in bits(lcd))) for t, lcd in _pictures(decoded)]
    invented = [
        t
        for t, lit, unknown in given
        if not any(
            start - _EARLIEST <= t <= end + _LATEST and true & ~unknown == lit for start, end, true in spans
        )
    ]
    # A decoded picture stands until the next, so one that comes back after a flicker need not be given twice.
    standing = zip(given, [*(t for t, _, _ in given[1:]), seconds], strict=False)
    whole = [(t, until, lit) for (t, lit, unknown), until in standing if not unknown]
    lasting = [span for span in spans if span[1] - span[0] >= LASTING]
    missed = [
        start
        for start, _, true in lasting
        if not any(lit == true and t <= start + _LATEST < until for t, until, lit in whole)
    ]
    return Score(len(lasting), missed, invented)


def _pictures(events):
    return [(event.t, event.lcd) for event in events if isinstance(event, Picture)]
