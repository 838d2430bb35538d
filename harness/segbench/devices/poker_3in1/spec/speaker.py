"""Judges the speaker's icon against the SOUND key."""

from segbench import View, Watch


class SpeakerWatch(Watch):
    def see(self, view: View) -> None:
        if view.ready and (is_muted := self.is_muted) is not None:
            expected, seen = ("dark", "lit") if is_muted else ("lit", "dark")
            self.check("sound.speaker", view["sound_on"] != is_muted, f"the speaker {expected}", f"it {seen}")
