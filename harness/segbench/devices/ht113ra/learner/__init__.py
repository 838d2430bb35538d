"""How `segbench learn` onboards another maker's HT113RA, as docs/onboarding.md describes.

`glass_tour.py` plays until the glass has shown everything, while `interview.py` picks the questions.
`sound_tour.py` brings about each effect, and `cues.py` says when each is due.
"""

import inspect
import json
from pathlib import Path

from segbench import InputError, Reader
from segbench.device.device import Device
from segbench.dut.session import Session
from segbench.jobs.learn.folder import is_as_written
from segbench.jobs.learn.guided.interview import Interview
from segbench.jobs.learn.guided.sounds import LearnedSounds, SoundRecorder
from segbench.jobs.learn.learner import Learner, Words
from segbench.observe.lcd.glass import GlassMap

from ..reader import Ht113raReader
from ..readout import MEANINGS
from ..spec.money import OPENING_BANK
from .glass_tour import GlassTour, reads_below
from .sound_tour import EFFECTS, SoundTour

_READER_SOURCE = """\
from segbench import built_in_reader


class LearnedReader(built_in_reader("ht113ra")):
    WORDS = {words}
"""


class Ht113raLearner(Learner):
    WAKE_KEY = "ONOFF"
    EFFECTS = EFFECTS
    MEANINGS = MEANINGS

    def check(self, device: Device, sounds: bool) -> None:
        if not device.reader.FIELDS.keys() >= Ht113raReader.FIELDS.keys():
            raise InputError("this learner plays an HT113RA, and needs the fields of its Reader", device.path)
        if not sounds and "all_segments" not in device.steps:
            raise InputError("learn begins with the LCD test; add all_segments under [steps]", device.path)

    def play_blind(self, session: Session) -> None:
        session.wait(4)
        for key, seconds in (("DEAL", 1), ("GAME", 1), ("KEY5", 1), ("DEAL", 5), ("KEY2", 1), ("DEAL", 5)):
            session.press(key)
            session.wait(seconds)

    def show_glass(self, interview: Interview, max_hands: int) -> list[str]:
        return GlassTour(interview, max_hands).run()

    def describe_glass(self, glass: GlassMap | None) -> tuple[dict[str, object], list[str]]:
        limit = reads_below(glass) if glass else 0
        lines = [f"The map reads every sum below {limit:,}."] if limit > OPENING_BANK else []
        return {"reads_below": limit}, lines

    def play_effects(self, recorder: SoundRecorder, max_hands: int) -> LearnedSounds:
        return SoundTour(recorder, max_hands).run()

    def reader_source(self, like: Device, words: Words | None) -> str | None:
        words = _words_to_write(like.reader, words)
        return None if words is None else _READER_SOURCE.format(words=json.dumps(words, ensure_ascii=False))

    def crosscheck_fields(self, like: Device, words: Words | None) -> list[str]:
        fields, words = super().crosscheck_fields(like, words), _words_to_write(like.reader, words)
        tells_results = words is None or {"lose", "tie"} <= set(words.values())
        return [name for name in fields if tells_results or name not in ("result", "win")]


def _words_to_write(reader: type[Reader], stated: Words | None) -> Words | None:
    """None if the Reader is to be used as it is, as one that a person wrote always is."""
    if reader is Ht113raReader:
        return stated
    if issubclass(reader, Ht113raReader) and is_as_written(Path(inspect.getfile(reader))):
        return reader.WORDS if stated is None else stated
    return None
