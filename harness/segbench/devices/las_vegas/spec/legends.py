"""Legends that contradict each other, which the Reader can make nothing of."""

from segbench import View, Watch

from ..reader import GAMES, HANDS, MOUTHS, PLAYERS, SEATS

# One at most of each group may be lit, by that clause.
_GROUPS = (
    *(("showdown.marks", {f"{player}_{mark}" for mark in ("w", "l", "push")}) for player in PLAYERS),
    ("face.level", set(MOUTHS)),
    ("ready.choice", set(GAMES)),
    ("turn.arrow", {f"{seat}_arrow" for seat in SEATS}),
)
_BOTH_MAY_ANSWER = {"say_ask_wallet", "say_ask_ready"}


class Legends(Watch):
    def see(self, view: View) -> None:
        lit = view.lit
        if view.screen != "unreadable" or view.glass.unreadable or "title" in lit or "table" not in lit:
            return
        for clause, lamps in _GROUPS:
            if len(lamps & lit) > 1 and not (clause == "turn.arrow" and lit & _BOTH_MAY_ANSWER):
                self.violated(clause, "one of these at most", " and ".join(sorted(lamps & lit)))
        words = [word for word in ("royal", *HANDS) if f"hand_{word}" in lit]
        if words and "_".join(words) not in HANDS:
            self.violated("showdown.named", "the name of one hand", " and ".join(words))
