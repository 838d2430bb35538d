"""Judges what a unit does by itself. It may tidy the table, but it may not bet, choose or pay."""

import math

from segbench import Monitor, View, Watch, pace, shown

from . import table


class Unattended(Watch):
    def __init__(self, monitor: Monitor) -> None:
        super().__init__(monitor)
        self._waiting: View | None = None  # the unit, since it was last touched
        self._is_left_alone = False  # when it moved on from that
        self._keys_down: set[str] = set()
        self._answered_by = -math.inf  # the last key
        self._key_at = -math.inf

    def key(self, t: float, name: str, down: bool) -> None:
        waiting = self._waiting
        if down and waiting and t > max(waiting.t + pace.SLOWEST_RESPONSE, self._answered_by):
            self.passed("game.unattended")
        (self._keys_down.add if down else self._keys_down.discard)(name)
        self._is_left_alone, self._key_at, self._answered_by = False, t, t + pace.LATEST_RESPONSE

    def stacked(self, t: float, name: str, value: str) -> None:
        if name == "bank":
            self._waiting = None

    def stop(self, t: float) -> None:
        self._waiting = None

    def see(self, view: View) -> None:
        waiting = self._waiting
        if waiting and not self._keys_down and self.setup.has_keys and self.setup.has_every_key:
            self._is_left_alone |= view.t > max(waiting.t + pace.SLOWEST_RESPONSE, self._answered_by)
        if view.ready:
            if waiting and self._is_left_alone:
                self._judge(waiting, view)
            self._waiting, self._is_left_alone = view, False
        elif not self._is_left_alone:
            self._waiting, self._answered_by = None, self._key_at

    def _judge(self, before: View, after: View) -> None:
        if before.screen == "deciding":
            names = ["screen", "bank", *table.STAKES, *table.PLAY_BETS, *table.CARDS, "selected"]
        elif before.screen == "game_over" or not before["bank"]:
            return
        else:
            names = ["bank", *(name for name in (*table.STAKES, *table.CARDS) if after[name])]
        for name in names:
            if after[name] != before[name]:
                expected, seen = (f"{name} {shown(view[name])}" for view in (before, after))
                self.violated("game.unattended", f"still {expected}", seen, after)
                return
