"""Judges the speaker's icon against the SOUND key, and tells the driver when the unit seems dumb."""

import math

from segbench import Press, Sound, View, Watch

from .terms import SOUND, START


class SpeakerWatch(Watch):
    _heard_at = -math.inf
    _is_untried = False  # a switch has been used since the last game was started

    def see(self, view: View) -> None:
        if view.ready and (is_muted := self.is_muted) is not None:
            expected, seen = ("dark", "lit") if is_muted else ("lit", "dark")
            self.check("sound.speaker", view["sound_on"] != is_muted, f"the speaker {expected}", f"it {seen}")

    def hear(self, sound: Sound) -> None:
        if sound.is_sure:
            self._heard_at = sound.t

    def press(self, press: Press) -> None:
        if SOUND in press.keys:
            self._is_untried = True
        elif START in press.keys and self.view.screen == "menu":
            self._is_untried = False

    def switched(self, t: float) -> None:
        self._is_untried = True

    def wants_music(self, silent_since: float) -> bool:
        """The manual promises no other sound, so only a new game can show that the sound is not on."""
        return self._is_untried and self.is_muted is False and self._heard_at < silent_since
