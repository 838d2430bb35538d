"""Plays hands by the Reader's fields, to bring about screens and sounds. It judges nothing."""

from collections.abc import Callable

from segbench.cards import DECK, total
from segbench.jobs.learn.guided.watcher import UnitWatcher

from ..spec.hands import ACE, RANK
from ..spec.money import MAX_BET
from ..spec.moves import best_holds
from ..spec.side_bets import SIDE_BET_KEYS

_MAX_KEYS = 40  # in a hand
_MIDDLE_RANK = 7


class _Lost(Exception):
    """The Reader cannot tell where the game is."""


class HandPlayer:
    """Plays whole hands of either game, and calls `after_key` each time that the unit has settled."""

    def __init__(self, watcher: UnitWatcher, after_key: Callable[[], None]) -> None:
        self._watcher, self.after_key = watcher, after_key
        self._double_keys = ["KEY3", "KEY4"]  # the datasheet names both

    def play(
        self,
        game: str,
        *,
        high_stakes: bool = False,
        stand_on: int = 17,
        doubles: Callable[[int], bool] = lambda winnings: False,
    ) -> bool:
        """Plays a hand. If it loses its way, it restarts the unit and returns False."""
        try:
            self._sit_down(game, high_stakes)
            self._press("DEAL")
            for _ in range(_MAX_KEYS):
                if self._watcher.fields["screen"] in ("betting", "demo"):
                    return True
                self._move(stand_on, doubles)
        except _Lost:
            pass
        self._watcher.restart()
        return False

    def _press(self, key: str) -> None:
        self._watcher.press(key)
        self.after_key()
        if not self._watcher.fields.get("ready"):
            raise _Lost

    def _sit_down(self, game: str, high_stakes: bool) -> None:
        watcher = self._watcher
        if watcher.fields.get("screen") != "betting":
            self._press("DEAL")
        if watcher.fields["game"] != game:
            self._press("GAME")
        if watcher.fields["screen"] != "betting":
            raise _Lost
        top = min(MAX_BET, watcher.fields["bank"] or 0)
        if high_stakes and (watcher.fields["bet"] or 0) < top:
            self._press("KEY4")
            self._press("KEY4")  # which goes straight to the top, if the bet wraps round
            for _ in range(MAX_BET):
                if (watcher.fields["bet"] or top) < top:
                    self._press("KEY5")

    def _move(self, stand_on: int, doubles: Callable[[int], bool]) -> None:
        fields = self._watcher.fields
        if fields["screen"] == "move":
            cards = [card for card in fields["second_hand"] or fields["player"] if card in DECK]
            side_bets = [key for key, name in SIDE_BET_KEYS.items() if name in fields["offers"]]
            self._press(side_bets[-1] if side_bets else "DEAL" if total(cards) < stand_on else "KEY4")
        elif fields["screen"] == "holding":
            for place in best_holds(fields["player"]):
                self._press(f"KEY{place}")
            self._press("DEAL")
        elif fields["screen"] == "guessing":
            gone = [RANK[card] for card in {*fields["cards"], *fields["player"]} if card in DECK]
            # If more big cards have gone than small ones, a small one is the likelier.
            lean = sum((rank > _MIDDLE_RANK) - (ACE < rank < _MIDDLE_RANK) for rank in gone)
            self._press("KEY2" if lean > 0 else "KEY4")
        elif doubles(fields["win"] or 0):
            self._press(self._double_keys[0])
            if self._watcher.fields["screen"] == "won":
                self._double_keys.reverse()
        else:
            self._press("KEY5")
