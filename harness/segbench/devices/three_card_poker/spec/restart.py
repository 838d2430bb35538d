"""Judges new batteries and RESET, which stand for the rules' malfunction."""

from segbench import BATTERIES, Monitor, Press, View, Watch

from ..reader import HANDS
from . import table
from .checks import observe_after
from .memory import Round
from .table import EMPTY_TABLE, LARGEST_BANK, OPENING_BANK


def follow_restart(script: Round) -> None:
    if script.turn.key == BATTERIES:
        observe_after(script, "game.start", **EMPTY_TABLE, bank=OPENING_BANK, chip=1)
    else:
        observe_after(script, "void.between", **EMPTY_TABLE, chip=1)


class Voids(Watch):
    """Keeps each bank that a restart may lawfully leave. The rules cannot, as a restart ends their round."""

    def __init__(self, monitor: Monitor) -> None:
        super().__init__(monitor)
        self._opening: int | None = None  # the bank that new batteries give
        self._kept: int | None = None  # as it last stood between games; None if not known
        self._others: set[int] = set()  # lawful too, though not what we assume
        self._paid_in_full: set[int] = set()  # the game may have ended before the glass could say so
        self._stakes = self._unspent = 0
        self._in_game = self._is_stopped = self._shows_paying = self._may_end_unseen = False
        self._cause: str | None = None  # of a restart whose first screen is awaited

    def see(self, view: View) -> None:
        if self._is_stopped or view["bank"] is None or view.screen == "busy":
            return
        if self._cause:
            self._judge(view, self._cause)
            self._cause = None
        if view.screen in table.BETWEEN_GAMES:
            self._see_between_games(view)
            return
        self._in_game = True
        if view.screen == "deciding":
            self._others |= {view["bank"], view["bank"] - (view[f"ante{view['selected']}"] or 0)}
        else:
            self._shows_paying = True
            if all(view[f"result{hand}"] or not view[f"hand{hand}"] for hand in HANDS):
                self._paid_in_full = {view["bank"], min(view["bank"] + (view["win"] or 0), LARGEST_BANK)}

    def _see_between_games(self, view: View) -> None:
        bank, self._stakes = view["bank"], table.staked(view)
        if view.screen != "betting" or not self._stakes:
            self._unspent = bank
        self._kept = bank if view.screen != "game_over" and bank else None
        self._in_game = self._may_end_unseen = False
        # A unit may take each chip from the bank as it is placed.
        self._others = {self._unspent} if self._unspent == bank + self._stakes else set()
        self._paid_in_full = set()

    def press(self, press: Press) -> None:
        if self._kept is not None and not press.keys.isdisjoint(("DEAL", "PLAY", "FOLD")):
            self._may_end_unseen = not self._shows_paying
            if self._stakes and ("DEAL" in press.keys or self._in_game):
                self._others.add(self._kept - self._stakes)

    def stacked(self, t: float, name: str, value: str) -> None:
        if name == "bank":
            self._kept = None

    def stop(self, t: float) -> None:
        self._is_stopped = True
        if self._cause == BATTERIES or (self._may_end_unseen and not self.view.ready):
            self._kept = None

    def start(self, t: float, cause: str | None) -> None:
        self._is_stopped, self._cause = False, None if self.view.ready else cause
        if not self._cause:
            self._kept, self._in_game = None, False

    def _judge(self, view: View, cause: str) -> None:
        bank, kept = view["bank"], self._kept
        if cause == BATTERIES and self._opening is None:
            self._opening = bank
        if self._in_game and not self._paid_in_full:
            is_void = view.screen == "betting" and not any(view[name] for name in table.CARDS)
            self.check("void.plays", is_void, "no hands in play", str(view), view)
        has_keys = self.setup.has_keys and self.setup.has_every_key
        if kept is None or not has_keys or bank in self._paid_in_full:
            return
        stated, assumption = ("void.pays", "void.refund") if self._in_game else ("money.kept", "void.between")
        forfeits = {each or bank for each in self._others}  # one that empties the bank ends the game
        if self._opening is not None or bank in (kept, *forfeits):
            is_lawful = bank in (kept, self._opening, *forfeits)
            self.check(stated, is_lawful, f"bank {kept}, with nothing won or lost", f"bank {bank}", view)
        if cause != BATTERIES:
            self.check(assumption, bank == kept, f"bank {kept}", f"bank {bank}", view)
