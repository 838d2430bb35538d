"""The sound map: the notes of each of a unit's effects."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, NamedTuple, Self

from pydantic import Field

from segbench.support import formats
from segbench.support.settings import FileSettings, Section, SettingsFile

UNKNOWN = "unknown"
UNCLEAR = "(unclear)"  # no effect can have this name
SLOWEST, FASTEST = 0.78, 1.22  # ±20%, and room for jitter
# The unit that a map was learned from may be at one end of that range, and the next unit at the other.
LEARNED_CLOCKS = SLOWEST / FASTEST, FASTEST / SLOWEST
PITCH_TOLERANCE = 0.02
LENGTH_TOLERANCE = 0.05


def same_pitch(hz: float, expected: float) -> bool:
    return abs(hz - expected) <= expected * PITCH_TOLERANCE


class _EffectSettings(Section):
    noise: bool = False
    notes: list[tuple[Annotated[float, Field(ge=0)], Annotated[float, Field(gt=0)]]] = Field(min_length=1)


class _SoundsFile(FileSettings):
    learned: bool = False
    partial: bool = False
    acoustic: bool = False
    effects: dict[Annotated[str, Field(pattern=r"^[a-z][a-z0-9_]*$")], _EffectSettings]


class Note(NamedTuple):
    hz: float  # 0 is a rest
    seconds: float


@dataclass(frozen=True)
class Effect:
    notes: Sequence[Note]
    noise: bool = False
    clocks: tuple[float, float] = (SLOWEST, FASTEST)  # at which it is recognised
    acoustic: bool = False  # it was learned through a microphone, so its times are rough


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
            notes, effect.noise, LEARNED_CLOCKS if settings.learned else (SLOWEST, FASTEST), settings.acoustic
        )
    return effects


@dataclass(frozen=True)
class Heard:
    t: float  # when it began
    name: str
    whole: bool  # False if it was cut short
    could_be: frozenset[str] = field(default=frozenset(), compare=False)  # every effect that fits
    clock: float | None = field(default=None, compare=False)  # against nominal, if the effect is known
    end: float | None = field(default=None, compare=False)  # if it is not the last tone's time
    earliest: float = field(default=math.inf, compare=False)  # for its start, if a microphone missed that

    @classmethod
    def in_doubt(cls, t: float) -> Self:
        """It may have been misheard, so it is evidence of nothing but a sound."""
        return cls(t, UNCLEAR, False)

    @property
    def is_doubtful(self) -> bool:
        return self.name == UNCLEAR
