"""The sound map: names an effect from its tones, whatever the unit's clock."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, NamedTuple

from pydantic import Field

from segbench import formats
from segbench.events import Tone
from segbench.settings import FileSettings, Section, SettingsFile

UNKNOWN = "unknown"
SLOWEST, FASTEST = 0.78, 1.22  # ±20%, and room for jitter
# The unit that a map was learned from may be at one end of that range, and the next unit at the other.
LEARNED_CLOCKS = SLOWEST / FASTEST, FASTEST / SLOWEST
PITCH_TOLERANCE = 0.02
_LENGTH_TOLERANCE, _LENGTH_SLACK = 0.05, 0.004


class _EffectSettings(Section):
    noise: bool = False
    notes: list[tuple[Annotated[float, Field(ge=0)], Annotated[float, Field(gt=0)]]] = Field(min_length=1)


class _SoundsFile(FileSettings):
    learned: bool = False
    partial: bool = False
    effects: dict[Annotated[str, Field(pattern=r"^[a-z][a-z0-9_]*$")], _EffectSettings]


class Note(NamedTuple):
    hz: float  # 0 is a rest
    seconds: float


@dataclass(frozen=True)
class Effect:
    notes: Sequence[Note]
    noise: bool = False
    clocks: tuple[float, float] = (SLOWEST, FASTEST)  # at which it is recognised


SoundMap = Mapping[str, Effect]


class _PartialMap(dict[str, Effect]):
    """The unit has other effects too."""


def fit_to_judge(effects: SoundMap) -> SoundMap:
    """None of a partial map, since a piece of an effect that it lacks could pass for one that it has."""
    return {} if isinstance(effects, _PartialMap) else effects


def load_sounds(path: Path) -> SoundMap:
    file = SettingsFile(path)
    settings = file.load_toml(_SoundsFile, formats.SOUNDS)
    effects: dict[str, Effect] = _PartialMap() if settings.partial else {}
    for name, effect in settings.effects.items():
        notes: list[Note] = []
        for hz, ms in effect.notes:  # a buzzer cannot show where equal notes join
            held = notes.pop().seconds if notes and notes[-1].hz == hz else 0
            notes.append(Note(hz, held + ms / 1000))
        if not notes[0].hz or not notes[-1].hz:
            raise file.error(("effects", name, "notes"), "an effect cannot start or end with a rest")
        effects[name] = Effect(
            notes, effect.noise, LEARNED_CLOCKS if settings.learned else (SLOWEST, FASTEST)
        )
    return effects


@dataclass(frozen=True)
class Heard:
    t: float  # when it began
    name: str
    whole: bool  # False if it was cut short
    could_be: frozenset[str] = field(default=frozenset(), compare=False)  # every effect that fits
    clock: float | None = field(default=None, compare=False)  # against nominal, if the effect is known


class _Candidate(NamedTuple):
    name: str
    effect: Effect
    clock: float  # against nominal, from the first note's pitch

    def overrun(self, index: int, seconds: float) -> int:
        """-1, 0 or 1 as a note of that length is too short, right or too long."""
        expected = self.effect.notes[index].seconds / self.clock
        slack = expected * _LENGTH_TOLERANCE + _LENGTH_SLACK
        return (seconds > expected + slack) - (seconds < expected - slack)

    def goes_on_with(self, index: int, tone: Tone) -> bool:
        if index == len(self.effect.notes):
            return False
        hz = self.effect.notes[index].hz * self.clock
        return abs(tone.tone - hz) <= hz * PITCH_TOLERANCE and (not hz or tone.noise == self.effect.noise)


class Listener:
    """Follows tones as they come, and reports each effect once it has ended or been cut short."""

    def __init__(self, effects: SoundMap, report: Callable[[Heard], None]) -> None:
        self._effects, self._report = effects, report
        self._tones: list[Tone] = []  # of the effect under way
        self._candidates: list[_Candidate] = []
        self._maybe_stopped: set[str] = set()

    def hear(self, tone: Tone) -> bool:
        """True if the tone begins an effect."""
        if self._tones:
            index, seconds = len(self._tones) - 1, tone.t - self._tones[-1].t
            going_on = [
                candidate
                for candidate in self._candidates
                if not candidate.overrun(index, seconds) and candidate.goes_on_with(index + 1, tone)
            ]
            if going_on:
                # What looks like one effect's rest may be another effect being stopped.
                stopped = () if tone.tone else self._candidates
                self._maybe_stopped = {each.name for each in stopped if each.overrun(index, seconds) <= 0}
                self._candidates = going_on
                self._tones.append(tone)
                return False
            self._finish(seconds)
        if tone.tone:
            self._tones = [tone]
            self._candidates = [
                _Candidate(name, effect, clock)
                for name, effect in self._effects.items()
                if effect.noise == tone.noise
                and effect.clocks[0] <= (clock := tone.tone / effect.notes[0].hz) <= effect.clocks[1]
            ]
        return bool(tone.tone)

    def pass_time(self, now: float) -> None:
        """An effect that was stopped during a rest makes no further event, so only time can end it."""
        if self._tones and not self._tones[-1].tone:
            index, seconds = len(self._tones) - 1, now - self._tones[-1].t
            if all(candidate.overrun(index, seconds) > 0 for candidate in self._candidates):
                self._finish(seconds)

    def _finish(self, seconds: float) -> None:
        tones, self._tones = self._tones, []
        index = len(tones) - 1
        fitting = [
            each for each in self._candidates if not tones[-1].tone or each.overrun(index, seconds) <= 0
        ]
        whole = [
            each
            for each in fitting
            if len(each.effect.notes) == len(tones) and not each.overrun(index, seconds)
        ]
        # One note that was cut short could be anything.
        named = whole or (fitting if len(tones) > 1 else [])
        name = named[0].name if len(named) == 1 else UNKNOWN
        could_be = frozenset(each.name for each in whole or fitting) | self._maybe_stopped
        self._maybe_stopped = set()
        clock = None if name == UNKNOWN else named[0].clock
        self._report(Heard(tones[0].t, name, len(whole) == 1, could_be, clock))
