"""Notes which kinds of screen a unit has shown, since each may bring a word or a legend of its own."""

from segbench.jobs.learn.guided.watcher import Fields

BIG_SMALL = "BIG/SMALL"
# The game to play for each group. A word may be unreadable for as long as its strokes could be a legend that
# has yet to light, so the order matters.
WANTED_SCREENS = (
    ("poker", {"a poker win", BIG_SMALL}),
    ("blackjack", {"a blackjack win", "a loss at blackjack", "a tie", "insurance", "split", "a second hand"}),
    ("poker", {"a loss at poker"}),
)


class ScreensSeen:
    """Follows the Reader's fields, and collects in `seen` the names that `WANTED_SCREENS` uses."""

    def __init__(self) -> None:
        self.seen: set[str] = set()
        self._before: Fields = {}
        self._bank_before: int | None = None  # before the round, as long as all of that has been readable

    def note(self, t: float, fields: Fields) -> None:
        screen = fields["screen"]
        self.seen.update(fields["offers"] or ())
        if screen in ("result", "won"):
            self._note_result(fields["game"], fields["result"])
        elif screen == "guessing":
            self.seen.add(BIG_SMALL)
        elif screen == "move" and fields["second_hand"]:
            self.seen.add("a second hand")
        self._follow_the_bank(fields)
        self._before = fields

    def _follow_the_bank(self, fields: Fields) -> None:
        """On a unit with no word for a loss or a tie, only the bank tells of them."""
        screen, before = fields["screen"], self._bank_before
        ended_silently = screen == "betting" and fields["player"] and not fields["result"]
        if ended_silently and before and fields["bank"] <= before:
            self._note_result(fields["game"], "tie" if fields["bank"] == before else "lose")
        if screen in ("betting", "unreadable", "off"):
            self._bank_before = None
        elif self._before.get("screen") == "betting":
            self._bank_before = self._before["bank"]

    def _note_result(self, game: str, result: str) -> None:
        self.seen.add({"win": f"a {game} win", "lose": f"a loss at {game}", "tie": "a tie"}[result])
