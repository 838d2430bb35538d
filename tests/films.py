"""Makes films of emulated units as phones save them, each with its true pictures beside it as a trace."""

from pathlib import Path
from random import Random

from segbench.device.device import Device, load_device
from segbench.dut.session import Session
from segbench.emulation.target import EmulatorOptions
from segbench.export.film import Phone, export_film
from segbench.export.job import Job
from segbench.trace.events import Picture
from segbench.trace.picture import is_blank
from segbench.trace.trace_file import Trace, read_trace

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


def make_film(
    path: Path, device, seconds: float | None = None, scenario: Path | None = None, **phone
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
            play_at_random(session, seconds, phone.seed)
    truth = read_trace(truth_of(path))
    export_film(Job(truth, path, device, stop=seconds or truth.duration), phone)
    return truth
