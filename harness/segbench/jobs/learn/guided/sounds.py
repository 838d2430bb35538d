"""Provokes each of an HT113RA's effects, and writes its sound map. It asks nothing."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path
from random import Random

import tomlkit

from segbench.devices.ht113ra.spec.auto_off import EARLIEST_AUTO_OFF, LATEST_AUTO_OFF
from segbench.dut.session import Session
from segbench.jobs.learn.folder import DEVICE, SOUNDS, write_sounds
from segbench.jobs.learn.guided.cues import Cue, cue_at
from segbench.jobs.learn.guided.fingerprints import LONGEST_REST, PICTURE_LAG, are_alike, takes_of, usual_form
from segbench.jobs.learn.guided.gambler import HandPlayer
from segbench.jobs.learn.guided.lesson import GuidedLesson
from segbench.jobs.learn.guided.table import Fields, UnitWatcher
from segbench.observe.sound.listener import Listener
from segbench.observe.sound.sound_map import Heard, SoundMap
from segbench.support import formats
from segbench.support.errors import NoVerdict
from segbench.support.quantities import counted
from segbench.trace.events import Event, Key, Tone

_OF_POKER = ("shuffle", "deal", "prompt", "good_hand", "poker_won", "poker_lost", "score")
EFFECTS = ("start", "wrong_key", *_OF_POKER, "blackjack_won", "blackjack_lost", "natural", "game_over")
_RARE = ("natural", "game_over")  # one take of these has to do
_AUTO_OFF_SECONDS = 120.0
_LONGEST_TUNE = 10.0
_MAX_LOST_IN_A_ROW = 5


@dataclass(frozen=True)
class SoundLesson(GuidedLesson):
    learned: list[str]
    remarks: list[str]

    def text(self) -> str:
        lines = [f"Learned {len(self.learned)} of {len(EFFECTS)} effects, in {self._time_taken}."]
        lines += self.remarks
        if self.missing:
            lines.append(f"Still to learn: {', '.join(self.missing)}.")
            lines.append("Until then, validation judges only sound against silence.")
        lines += self._kept_lines()
        if DEVICE in self.saved.kept:
            lines.append(f'Add sounds = "{SOUNDS}" to {DEVICE}.')
        return "\n".join([*lines, self._outcome])


def learn_sounds(session: Session, folder: Path, most_hands: int, seed: int) -> SoundLesson:
    learner = SoundLearner(session, most_hands, seed)
    learner.provoke_all()
    effects, clock = learner.effects(), learner.clock()
    session.power(False)
    if not effects:
        raise NoVerdict("the unit made no sound; check the buzzer's probe with `segbench bench check`")
    missing = [name for name in EFFECTS if name not in effects]
    if not missing and (strays := sum(not each.could_be for each in _heard_in(learner.tones, effects))):
        missing = [f"{counted(strays, 'sound')} unlike any of these"]
    remarks = [
        f"{one} and {other} sound the same, though the datasheet has {len(EFFECTS)} kinds."
        for one, other in combinations(effects, 2)
        if are_alike(effects[one], effects[other])
    ]
    if clock:
        remarks.append(f"By its auto-off, this unit's clock is {100 * (clock - 1):+.1f}% from nominal.")
    else:
        remarks.append("It did not turn itself off in time, so this unit's clock is taken as nominal.")
    saved = write_sounds(folder, _map_text(effects, clock or 1.0, partial=bool(missing)))
    return SoundLesson(saved, session.time, missing, list(effects), remarks)


class SoundLearner:
    def __init__(self, session: Session, most_hands: int, seed: int) -> None:
        assert session.device.glass
        self._session, self._most_hands = session, most_hands
        self._table = UnitWatcher(session, Random(seed))
        self._table.read_with(session.device.glass, session.device.reader)
        self._table.on_change = self._see
        self._gambler = HandPlayer(self._table, self._let_it_finish)
        self._before: Fields | None = None
        self._cues: list[Cue] = []
        self.tones: list[Tone] = []
        self._last_key = 0.0
        session.listen(self._hear)

    def provoke_all(self) -> None:
        for _ in range(2):
            self._table.restart()
            self._table.press("DEAL")
            self._let_it_finish()
            self._cues.append(Cue(self._session.time + 0.1, "wrong_key"))
            self._table.press("KEY1")
            self._let_it_finish()
        play = self._play
        self._until(_OF_POKER, lambda: play("poker"))
        self._until(["blackjack_won"], lambda: play("blackjack"))
        self._until(["blackjack_lost", "game_over"], lambda: play("blackjack", high_stakes=True, stand_on=22))
        self._until(["natural"], lambda: play("blackjack", stand_on=0))

    def effects(self) -> SoundMap:
        effects, takes = {}, takes_of(self.tones, self._cues)
        for name in (name for name in EFFECTS if name in takes):
            effect, agreeing = usual_form(takes[name])
            if agreeing > 1 or name in _RARE:
                effects[name] = effect
        return effects

    def clock(self) -> float | None:
        """Against the one at which auto-off takes the datasheet's two minutes."""
        session = self._session
        self._table.restart()
        start = session.time
        self._table.press("DEAL")
        while not self._table.is_dark and session.time < start + LATEST_AUTO_OFF:
            session.wait_for_picture(1.0)
        idle = session.time - start
        return _AUTO_OFF_SECONDS / idle if self._table.is_dark and idle > EARLIEST_AUTO_OFF else None

    def _play(self, game: str, high_stakes: bool = False, stand_on: int = 17) -> bool:
        table, bank = self._table, self._table.fields.get("bank") or 0
        played = self._gambler.play(game, high_stakes=high_stakes, stand_on=stand_on)
        if played and not table.fields["result"] and 0 < (table.fields["bank"] or 0) < bank:
            self._cue_a_loss_with_no_word(game)
        return played

    def _cue_a_loss_with_no_word(self, game: str) -> None:
        """No picture marks it, so its sound is the first since the last key that is not yet known."""
        effects = self.effects()
        tones = self.tones[bisect_left(self.tones, self._last_key, key=lambda tone: tone.t) :]
        unknown = [each for each in _heard_in(tones, effects) if not each.whole]
        if unknown and "deal" in effects:
            self._cues.append(Cue(unknown[0].t + PICTURE_LAG, f"{game}_lost"))

    def _until(self, wanted: Sequence[str], play_a_hand: Callable[[], bool]) -> None:
        lost = 0
        for _ in range(self._most_hands):
            if not self.tones or set(wanted) <= self.effects().keys():
                return
            lost = 0 if play_a_hand() else lost + 1
            if lost == _MAX_LOST_IN_A_ROW:
                raise NoVerdict("the unit's glass cannot be read; finish learning it before its sounds")

    def _let_it_finish(self) -> None:
        session, deadline = self._session, self._session.time + _LONGEST_TUNE
        while self.tones and session.time < deadline:
            if not self.tones[-1].tone and session.time - self.tones[-1].t > LONGEST_REST:
                return
            session.wait(LONGEST_REST / 2)

    def _see(self, t: float, fields: Fields) -> None:
        if self._before and (cue := cue_at(t, self._before, fields)):
            self._cues.append(cue)
        self._before = fields

    def _hear(self, event: Event) -> None:
        if isinstance(event, Tone):
            self.tones.append(event)
        elif isinstance(event, Key) and event.down:
            self._last_key = event.t


def _heard_in(tones: Sequence[Tone], effects: SoundMap) -> list[Heard]:
    heard: list[Heard] = []
    listener = Listener(effects, heard.append)
    for tone in tones:
        listener.hear(tone)
    return heard


def _map_text(effects: SoundMap, clock: float, partial: bool) -> str:
    tables = {}
    for name, effect in effects.items():
        notes = [
            (round(hz / clock, 1), round(max(0.1, 1000 * seconds * clock), 1)) for hz, seconds in effect.notes
        ]
        tables[name] = {"noise": True, "notes": notes} if effect.noise else {"notes": notes}
    flags = {"learned": True, "partial": True} if partial else {"learned": True}
    return tomlkit.dumps({"version": formats.SOUNDS.version, **flags, "effects": tables})
