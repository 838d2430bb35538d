"""Judges the mute key, and that a unit which should be quiet is."""

import math
from typing import TYPE_CHECKING

from segbench.spec.event_assembler import Press, Sound
from segbench.spec.pace import HUSH
from segbench.spec.switches import MuteKey, OnOffKey
from segbench.spec.watch import Watch

if TYPE_CHECKING:
    from segbench.spec.monitor import Monitor


class MuteWatch(Watch):
    """Only a game's rules know when a sound is due, so they judge silence, by `muted` and `rests_on`."""

    BEARS_MISSED_PICTURES = True

    def __init__(self, monitor: "Monitor") -> None:
        super().__init__(monitor)
        self._part, self._on_off = self.spec.declared_part(MuteKey), self.spec.declared_part(OnOffKey)
        self.muted: bool | None = None if self._part else False
        self.rests_on: str | None = None  # the clause that is broken if it turns out otherwise
        self._steady_from = -math.inf
        self._off_from = math.inf  # when a unit that went dark must be quiet
        self._playing: Sound | None = None
        self._unsure: Sound | None = None  # its later notes may yet show it to be the unit's
        self._must_stop: tuple[Sound, str, float] | None = None
        self.due = math.inf

    def is_muted_at(self, t: float) -> bool | None:
        return self.muted if t > self._steady_from else None

    def press(self, press: Press) -> None:
        self._hear_again()
        if not self._part or self._part.key not in press.keys:
            return
        rests_on_a_guess = self.rests_on and self._scoreboard.clauses[self.rests_on].assumption
        if not press.is_sure or self.is_on is None or self.muted is None or rests_on_a_guess:
            self.forget(press.t)
        elif self.is_on:
            self._believe(press.t, not self.muted, self._part.resumes if self.muted else self._part.silences)
            if self.muted:
                self._silence(press.t, self._part.silences)

    def key(self, t: float, name: str, down: bool) -> None:
        if self._part and name == self._part.key and self.muted is None:  # it may count at any moment
            self._steady_from = math.inf if down else t + HUSH

    def hear(self, sound: Sound) -> None:
        self._hear_again()
        if not sound.is_sure:
            self._unsure = sound
            return
        self._playing = sound
        if sound.t > self._off_from and self._on_off:
            self.violated(self._on_off.off, "silence while the unit is off", "a sound")
        if sound.t <= self._steady_from and self.muted is not False:
            return
        if self.muted and self.rests_on:
            self.violated(self.rests_on, "silence, as the sound is off", "a sound")
        elif self.rests_on:
            self.passed(self.rests_on)
        if self._part:
            self.muted, self.rests_on = False if self.setup.has_keys else None, None

    def end(self, t: float) -> None:
        self._hear_again()

    def _hear_again(self) -> None:
        if (sound := self._unsure) and sound.is_sure:
            self._unsure = None
            self.hear(sound)

    def pass_time(self, t: float) -> None:
        assert self._must_stop
        sound, clause, by = self._must_stop
        if sound.end is not None:
            self._must_stop, self.due = None, math.inf
            if sound.end > by:  # how soon it stops is our limit, but it must not play on to its end
                report = self.violated if sound.whole else self.noted
                report(clause, f"the sound stopped by {by:.2f} s", f"it go on until {sound.end:.2f} s")

    def forget(self, t: float) -> None:
        self._believe(t, None, None)

    def restart(self, t: float, clause: str | None = None) -> None:
        clause = clause or (self._part.at_start if self._part else None)
        # Silence tells against a stated clause only if there was a mute to undo.
        is_telling = clause and (self.muted or self.rests_on == clause or self._is_assumed(clause))
        self._off_from, was_steady = math.inf, t > self._steady_from or self.muted is not None
        self._believe(t, False if clause and was_steady else None, clause if is_telling else None)

    def go_dark(self, t: float) -> None:
        if self._on_off:
            self._off_from = t + HUSH
            self._silence(t, self._on_off.off)

    def may_be_on(self) -> None:
        """A sound can come before the glass does."""
        self._off_from, self._unsure = math.inf, None

    def wake(self, t: float) -> None:
        if self._part and self._part.through_sleep:
            is_a_guess = not self.muted and self.rests_on and self._is_assumed(self.rests_on)
            self._believe(t, None if is_a_guess else self.muted, self._part.through_sleep)

    def _is_assumed(self, clause: str) -> bool:
        return self._scoreboard.clauses[clause].assumption

    def _believe(self, t: float, muted: bool | None, clause: str | None) -> None:
        self._unsure = None
        if self._part:
            self.muted, self.rests_on = muted, None if muted is None else clause
            self._steady_from = t + HUSH

    def _silence(self, t: float, clause: str) -> None:
        sound = self._playing
        if sound and (sound.end is None or sound.end > t) and not self._must_stop:
            self._must_stop, self.due = (sound, clause, t + HUSH), t
