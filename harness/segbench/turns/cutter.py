"""What every follower of turns does alike, whatever it makes of a doubtful key or a surprise."""

from typing import ClassVar, Generic, TypeVar

from segbench.spec.event_assembler import Setup, Sound
from segbench.spec.record import Finding
from segbench.spec.scoreboard import Scoreboard
from segbench.trace.events import Line
from segbench.turns.turn import NO_KEY, SLOWEST_RESPONSE, Turn, View

_Turn = TypeVar("_Turn", bound=Turn)


class TurnCutter(Generic[_Turn]):
    """Keeps the turn in hand, and knows how long a key may take to show its effect."""

    MAX_IN_A_TURN: ClassVar[int] = 20_000  # of each kind of evidence, so that no unit can make memory grow

    def __init__(self, setup: Setup, scoreboard: Scoreboard) -> None:
        self._setup, self._scoreboard = setup, scoreboard
        self._response = setup.response_seconds
        self._turn: _Turn | None = None  # None while we are lost
        self._now = self._busy_since = 0.0
        self._settles_at = 0.0  # when the last game key has had time to show its effect

    def note(self, fact: Sound | Line) -> None:
        if (turn := self._turn) and len(turn.sounds) + len(turn.lines) < self.MAX_IN_A_TURN:
            if isinstance(fact, Sound):
                turn.sounds.append(fact)
            else:
                turn.lines.append(fact)

    def _note_stacked(self, card: str) -> None:
        if self._turn and len(self._turn.stacked) < self.MAX_IN_A_TURN:
            self._turn.stacked.append(card)

    def _cannot_follow(self, view: View) -> bool:
        turn = self._turn
        return view.screen == "unreadable" or (turn is not None and len(turn.views) > self.MAX_IN_A_TURN)

    def _is_answered(self, turn: _Turn, t: float) -> bool:
        """The turn's key has had its effect, or never will."""
        return turn.key == NO_KEY or turn.moved or t > turn.t + SLOWEST_RESPONSE

    def _may_yet_answer(self, turn: _Turn, t: float) -> bool:
        """A prompt sound is an answer too: it is all that a wrong key gets."""
        if self._is_answered(turn, t):
            return False
        return not turn.sounds or turn.sounds[0].t > turn.t + self._setup.press_seconds


def never_waited(view: View, t: float, limit: float) -> Finding:
    return Finding(t, f"a wait for a key within {limit:g} s", str(view), view.picture)
