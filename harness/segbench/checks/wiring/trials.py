"""Short runs from a power-up, played on the unit and on emulators of its ROM."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from random import Random
from statistics import median

from segbench.checks.wiring.exploration import Exploration
from segbench.diff.compare import compare
from segbench.dut.session import Session
from segbench.emulation.variants import Trial, Variants, play_trial
from segbench.target import DISCHARGE_SECONDS
from segbench.trace.events import End, Event, Key, Picture, Tone
from segbench.trace.trace_file import Trace

_CLOCK_TRIALS = 4
_EMULATORS = 24


def pressing(keys: Sequence[str], start: float, down: float, gap: float) -> Trial:
    events, t = [], start
    for key in keys:
        events += [Key(t, key, True), Key(t + down, key, False)]
        t += down + gap
    return Trial(tuple(events), t)


class Trials:
    """Plays the same keys on the unit and on emulators of its ROM."""

    def __init__(self, session: Session, seed: int) -> None:
        self.session, self.device = session, session.device
        self.variants = Variants(self.device.emulated())
        self.press_seconds = 1.5 * self.device.press_seconds  # so that a slow unit takes it too
        self._random = Random(seed)
        self._explorations: dict[frozenset[str], Exploration] = {}

    def explored(self, keys: Sequence[str], seconds: float) -> Exploration:
        """With these keys alone, for that many emulated seconds at least."""
        if (name := frozenset(keys)) not in self._explorations:
            panel = self.device.face.panel
            self._explorations[name] = Exploration(self.variants, panel, sorted(keys), self.press_seconds)
        self._explorations[name].go_on_to(seconds)
        return self._explorations[name]

    def on_unit(self, trial: Trial) -> list[Event]:
        """Timed from the power-up."""
        session = self.session
        session.power(False)
        session.wait(DISCHARGE_SECONDS)
        events: list[Event] = []
        start = session.time
        with session.listening(events.append):
            play_trial(session.target, trial.jittered(self._random))
            session.wait(0)
        return [replace(event, t=max(0.0, event.t - start)) for event in (*events, End(session.time))]

    def expects_sound(self, keys: Sequence[str]) -> bool:
        """Plays the unit a trial in which every emulator sounds, if there is one."""
        for trial in (Trial((), 3.0), *(pressing([key], 2.0, self.press_seconds, 1.0) for key in keys)):
            runs = (self.variants.play(trial) for _ in range(_EMULATORS))
            if all(any(type(event) is Tone and event.tone for event in run) for run in runs):
                self.on_unit(trial)
                return True
        return False

    def match_clock(self, keys: Sequence[str]) -> None:
        """Sets the emulators' clock by the unit's pitch, or else by its pace."""
        random, ratios = Random(0), []
        for _ in range(_CLOCK_TRIALS):
            trial = pressing(random.sample(keys, min(2, len(keys))), 2.0, self.press_seconds, 0.6)
            traces = [Trace(Path(), {}, each) for each in (self.variants.play(trial), self.on_unit(trial))]
            if all(any(type(event) is Picture for event in trace.events) for trace in traces):
                comparison = compare(traces[0], traces[1])
                if comparison.pitch_ratio:
                    ratios = [comparison.pitch_ratio]
                    break
                ratios.append(comparison.ratio)
        self.variants.clock /= median(ratios or [1.0])
