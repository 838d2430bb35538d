"""Keeps count of the time for which a microphone could not tell what the unit sounded."""

from segbench.trace.events import Tone

_WORTH_A_REMARK = 0.05  # of the time


class UnclearSound:
    def __init__(self) -> None:
        self._last: Tone | None = None
        self._start = self._seconds = 0.0
        self._has_heard_a_note = False

    def hear(self, tone: Tone) -> None:
        """Until the first note, even a quiet room is unclear, so the count starts afresh there."""
        self._seconds = self._until(tone.t)
        if self._last is None or (tone.tone and not self._has_heard_a_note):
            self._start, self._seconds, self._has_heard_a_note = tone.t, 0.0, tone.tone > 0
        self._last = tone

    def remarks(self, t: float) -> list[str]:
        share = self._until(t) / max(t - self._start, 1e-3)
        remark = (
            f"The sound was unclear for {share:.0%} of the time, and was not judged then. "
            "Quieten the room, or put the microphone nearer to the buzzer."
        )
        return [remark] * (share >= _WORTH_A_REMARK)

    def _until(self, t: float) -> float:
        return self._seconds + (t - self._last.t if self._last and self._last.unclear else 0)
