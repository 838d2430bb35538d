"""The hook by which a device tells `learn` how to play it."""

import inspect
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar

from segbench.device.device import Device, built_in_devices, load_device
from segbench.dut.session import Session
from segbench.observe.lcd.glass import GlassMap
from segbench.observe.reader import Reader
from segbench.support.errors import InputError
from segbench.support.user_code import UserClass

if TYPE_CHECKING:
    from segbench.jobs.learn.guided.interview import Interview
    from segbench.jobs.learn.guided.sounds import LearnedSounds, SoundRecorder

DEFAULT_DEVICE = "ht113ra"
_BLIND_SECONDS = 8.0
Words = Mapping[str, str]  # what each word on the glass means to the Reader


class Learner(ABC):
    """What `learn` must know of one kind of device. device.toml names it, as `learner = "learner.py:Mine"`.

    Only `show_glass` is required. This would do for a counter:

        def show_glass(self, interview, max_hands):
            digits = Question("Count", "What do the digits show?", "count {}".format, ["count"])
            for _ in range(10):
                interview.watcher.press("UP")
                interview.ask(digits, interview.watch(0.5))
            return []
    """

    WAKE_KEY: ClassVar[str | None] = None  # pressed if the glass goes dark while the operator thinks
    EFFECTS: ClassVar[Sequence[str]] = ()  # those of a complete sound map
    MEANINGS: ClassVar[Sequence[str]] = ()  # those that a `word … means …` line may give

    def check(self, device: Device, sounds: bool) -> None:  # noqa: B027
        """Raises `InputError`, before the bench is opened, if the device lacks something that is needed."""

    @abstractmethod
    def show_glass(self, interview: "Interview", max_hands: int) -> list[str]:
        """Switches the unit on, makes it show everything, and asks. Returns what it did not get to see."""

    def play_blind(self, session: Session) -> None:
        """Plays for some seconds after power-up, while a camera that cannot yet read the glass looks on.

        Segments that touch are told apart only if one is seen without the other.
        """
        session.wait(_BLIND_SECONDS)

    def describe_glass(self, glass: GlassMap | None) -> tuple[dict[str, object], list[str]]:
        """More keys for the report's JSON, and lines for its text. There is no map if nothing was stated."""
        return {}, []

    def play_effects(self, recorder: "SoundRecorder", max_hands: int) -> "LearnedSounds":
        """Brings about each of `EFFECTS`, and cues the recorder as each is due."""
        raise InputError("this device's learner cannot learn sounds", recorder.session.device.path)

    def reader_source(self, like: Device, words: Words | None) -> str | None:
        """A module with a `LearnedReader` for these words, if any are stated; None keeps the same Reader."""
        return None

    def crosscheck_fields(self, like: Device, words: Words | None) -> list[str]:
        """The fields that a unit with these words can show."""
        return like.crosscheck.fields or []


def learner_of(device: Device | None) -> Learner | None:
    named = device and (device.learner or inherited_learner(device))
    if not named:
        return None
    try:
        return named.load(Learner)()  # type: ignore[type-abstract]
    except TypeError as error:
        raise InputError(f"the learner cannot be used: {error}", named.path) from None


def inherited_learner(device: Device) -> UserClass | None:
    """That of the built-in device whose Reader this one uses or extends, as a learned folder does."""
    readers = (each for each in device.reader.__mro__ if issubclass(each, Reader))
    names = (built_in_owner(Path(inspect.getfile(each))) for each in readers)
    return next((load_device(name).learner for name in names if name), None)


def built_in_owner(path: Path) -> str | None:
    """The built-in device that a file is part of."""
    folders = {name: file.parent.resolve() for name, file in built_in_devices().items()}
    return next((name for name, folder in folders.items() if path.resolve().is_relative_to(folder)), None)


def word_meanings(like: Device | None) -> Sequence[str]:
    """Any statements file may have `word` lines, so without meanings of its own it has the default's."""
    learner = learner_of(like)
    return learner.MEANINGS if learner and learner.MEANINGS else word_meanings(load_device(DEFAULT_DEVICE))
