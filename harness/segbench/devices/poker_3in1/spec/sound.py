"""Judges the SOUND key, and that a unit which should be quiet is."""

from dataclasses import dataclass

from segbench.spec.event_assembler import Sound
from segbench.spec.record import Finding
from segbench.spec.scoreboard import Scoreboard
from segbench.turns.turn import SLOWEST_RESPONSE, View

SLOWEST_HUSH = 0.5  # room for a beep that answers the key


@dataclass(frozen=True)
class _Belief:
    """Whether the sound is on, and the clause that is broken if it turns out otherwise."""

    on: bool
    clause: str | None


_HEARD = _Belief(True, "menu.music")
_TOGGLED = {True: _Belief(False, "sound.off"), False: _Belief(True, "sound.on")}


class SoundWatch:
    def __init__(self, scoreboard: Scoreboard) -> None:
        self._scoreboard = scoreboard
        self._view = View()
        self._belief: _Belief | None = None
        self._steady_from = 0.0
        self._key_down = False
        self._off_from: float | None = None  # when a unit that went dark must be quiet
        self._playing: Sound | None = None
        self._music_due: float | None = None

    @property
    def was_heard(self) -> bool:
        """The sound is known to be on."""
        return self._belief == _HEARD

    def pass_time(self, t: float) -> None:
        if self._playing and (end := self._playing.end) is not None:
            self._playing = None
            self._must_be_allowed(end)
        belief = self._belief
        if self._music_due is not None and t > self._music_due:
            self._music_due = None
            if belief and belief.on:
                self._violated(belief.clause, t, "music after START", "silence")
                self._belief = _Belief(False, None)
            elif belief and belief.clause:
                self._scoreboard.passed(belief.clause)

    def see(self, view: View) -> None:
        self._view, belief = view, self._belief
        if view.ready and belief and belief.clause and view.t > self._steady_from:
            if view["sound_on"] == belief.on:
                self._scoreboard.passed("sound.speaker")
            else:
                expected, seen = ("lit", "dark") if belief.on else ("dark", "lit")
                self._violated("sound.speaker", view.t, f"the speaker {expected}", f"it {seen}")

    def hear(self, sound: Sound) -> None:
        belief = self._belief
        if belief and belief.on:
            if belief.clause and (belief != _HEARD or self._music_due is not None):
                self._scoreboard.passed(belief.clause)
            self._belief = _HEARD
        self._playing, self._music_due = sound, None
        self._must_be_allowed(sound.t)
        if sound.t > self._steady_from and not self._key_down:
            self._belief = _HEARD

    def _must_be_allowed(self, t: float) -> None:
        belief = self._belief
        if self._off_from is not None and t > self._off_from:
            self._violated("power.off", t, "silence while the unit is off", "a sound")
        elif belief and not belief.on and t > self._steady_from:
            self._violated(belief.clause, t, "silence, as the sound is off", "a sound")

    def toggle(self, t: float) -> None:
        belief, self._steady_from = self._belief, t + SLOWEST_HUSH
        assumed = belief and belief.clause and self._scoreboard.clauses[belief.clause].assumption
        self._belief = _TOGGLED[belief.on] if belief and not assumed else None

    def key(self, t: float, down: bool) -> None:
        """SOUND itself, which may count at any moment while it is down."""
        self._key_down = down
        if not self._belief:
            self._steady_from = t + SLOWEST_HUSH

    def expect_music(self, t: float | None) -> None:
        """Given the time of START in the menu; or None, since another key may stop the music."""
        self._music_due = None if t is None else t + SLOWEST_RESPONSE

    def forget(self, t: float) -> None:
        self._belief = self._off_from = self._playing = self._music_due = None
        self._steady_from = t + SLOWEST_HUSH

    def reset(self, t: float) -> None:
        self.forget(t)
        self._belief = _Belief(True, "sound.at-start")

    def go_dark(self, t: float) -> None:
        self._off_from, self._music_due = t + SLOWEST_HUSH, None

    def wake(self, t: float) -> None:
        muted = self._belief == _TOGGLED[True]
        self.forget(t)
        if muted:
            self._belief = _Belief(False, "sound.through-sleep")

    def _violated(self, clause: str | None, t: float, expected: str, seen: str) -> None:
        if clause:
            self._scoreboard.violated(clause, Finding(t, expected, seen, self._view.picture))
