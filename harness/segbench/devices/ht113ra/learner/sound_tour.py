"""Plays an HT113RA until each of its effects has sounded, and times its clock. It asks nothing."""

from collections.abc import Sequence

from segbench import NoVerdict
from segbench.jobs.learn.guided.sounds import PICTURE_LAG, Cue, LearnedSounds, SoundRecorder
from segbench.jobs.learn.guided.watcher import Fields

from ..spec.terms import AUTO_OFF
from .cues import cue_at
from .hand_player import HandPlayer

_OF_POKER = ("shuffle", "deal", "prompt", "good_hand", "poker_won", "poker_lost", "score")
EFFECTS = ("start", "wrong_key", *_OF_POKER, "blackjack_won", "blackjack_lost", "natural", "game_over")
_RARE = ("natural", "game_over")  # one take of these has to do
_AUTO_OFF_SECONDS = 120.0
_MAX_LOST_IN_A_ROW = 5
_MAX_STARTS = 12  # two are enough, unless a microphone hears the room too


class SoundTour:
    """Plays for each effect in turn, and cues the recorder from the Reader's fields."""

    def __init__(self, recorder: SoundRecorder, max_hands: int) -> None:
        self._recorder, self._max_hands = recorder, max_hands
        self._session, self._watcher, self._cues = recorder.session, recorder.watcher, recorder.cues
        self._watcher.on_change = self._see
        self._player = HandPlayer(self._watcher, recorder.wait_for_silence)
        self._before: Fields | None = None

    def run(self) -> LearnedSounds:
        for _ in range(_MAX_STARTS):
            if {"start", "wrong_key"} <= self._recorder.effects().keys():
                break
            self._watcher.restart()
            self._watcher.press("DEAL")
            self._recorder.wait_for_silence()
            self._watcher.press("KEY1")
            self._cues.append(Cue(self._watcher.last_key_time + 0.1, "wrong_key"))
            self._recorder.wait_for_silence()
        self._play_until(_OF_POKER, "poker")
        self._play_until(["blackjack_won"], "blackjack")
        self._play_until(["blackjack_lost", "game_over"], "blackjack", high_stakes=True, stand_on=22)
        self._play_until(["natural"], "blackjack", stand_on=0)
        effects = self._recorder.effects(_RARE)
        if clock := self._time_the_clock():
            remark = f"By its auto-off, this unit's clock is {100 * (clock - 1):+.1f}% from nominal."
        else:
            remark = "It did not turn itself off in time, so this unit's clock is taken as nominal."
        return LearnedSounds(effects, clock or 1.0, [remark])

    def _time_the_clock(self) -> float | None:
        """The unit's clock, as a share of the one at which auto-off takes the datasheet's two minutes."""
        session = self._session
        self._watcher.restart()
        start = session.time
        self._watcher.press("DEAL")
        while not self._watcher.is_dark and session.time < start + AUTO_OFF.latest:
            session.wait_for_picture(1.0)
        idle = session.time - start
        return _AUTO_OFF_SECONDS / idle if self._watcher.is_dark and idle > AUTO_OFF.earliest else None

    def _play_until(
        self, wanted: Sequence[str], game: str, high_stakes: bool = False, stand_on: int = 17
    ) -> None:
        watcher, lost = self._watcher, 0
        for _ in range(self._max_hands):
            if self._recorder.is_silent or set(wanted) <= self._recorder.effects(_RARE).keys():
                return
            bank = watcher.fields.get("bank") or 0
            played = self._player.play(game, high_stakes=high_stakes, stand_on=stand_on)
            if played and not watcher.fields["result"] and 0 < (watcher.fields["bank"] or 0) < bank:
                self._cue_a_loss_with_no_word(game)
            lost = 0 if played else lost + 1
            if lost == _MAX_LOST_IN_A_ROW:
                raise NoVerdict("the unit's glass cannot be read; finish learning it before its sounds")

    def _cue_a_loss_with_no_word(self, game: str) -> None:
        """No picture marks it, so its sound is the first since the last key that is not yet known."""
        effects = self._recorder.effects(_RARE)
        unknown = [
            each for each in self._recorder.heard(effects, self._watcher.last_key_time) if not each.whole
        ]
        if unknown and "deal" in effects:
            self._cues.append(Cue(unknown[0].t + PICTURE_LAG, f"{game}_lost"))

    def _see(self, t: float, fields: Fields) -> None:
        if self._before and (cue := cue_at(t, self._before, fields)):
            self._cues.append(cue)
        self._before = fields
