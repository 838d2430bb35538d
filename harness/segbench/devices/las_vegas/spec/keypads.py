"""Takes the players' keys: those that answer a question, digits, the disc, and all that must do nothing."""

from collections.abc import Collection

from segbench import Clauses, shown
from segbench.cards import strength
from segbench.devices.las_vegas.reader import PLAYERS
from segbench.devices.las_vegas.spec.reel import Reel
from segbench.devices.las_vegas.spec.table import LasVegasTable
from segbench.devices.las_vegas.spec.tallies import FIRST_LOOK

DIGITS = tuple("0123456789")
KEYS = (*DIGITS, "CLEAR", "ENTER", "DROP", "VIEW")
GAME_OF_KEY = {"1": "stud5", "2": "stud7", "3": "draw", "4": "blackjack"}
DEALERS_CHOICE, SAME_GAME, HIT, DOUBLE, STAND = "5", "6", "7", "8", "9"
_MIN_WITH_FOUR_DIGITS = 1000


class Keypads:
    def __init__(self, table: LasVegasTable) -> None:
        self._table, self._script = table, table.script
        self._in_turn = self._key_counted = False

    def any_key(self) -> tuple[str, str]:
        """Moves to the next turn, and returns the player and his key."""
        self.close_turn()
        player, _, key = self._script.next_key().partition("_")
        self._table.reel, self._table.sounds = Reel(self._script.turn), []
        self._in_turn = self._key_counted = True
        return player.lower(), key

    def answer(self, player: str, jobs: Collection[str]) -> str:
        """The next of these keys that the player presses."""
        table = self._table
        while True:
            who, key = self.any_key()
            if who == player and key in jobs:
                return key
            if who not in table.players:
                self.ignored("wallet.dead-keypad")
            elif key == "VIEW" and table.due["game"] != "blackjack" and table.rows.of[who]:
                self._view(who, player)
            else:
                self.ignored("turn.only" if key in jobs and key != "DROP" else "keys.no-job")

    def ignored(self, clauses: Clauses) -> None:
        self._script.require_no_change(clauses)
        self._key_counted = False

    def refused(self, clauses: Clauses) -> None:
        self._script.require_no_change(clauses)
        self._table.sounds.append("buzz")

    def asks_again(self, clauses: Clauses) -> None:
        table, before = self._table, self._script.before
        table.due["amount"] = before["amount"]
        table.says(clauses, before["message"], before["turn"])

    def amount(self, player: str, *, may_drop: bool = False) -> int | None:
        """What the player has typed when he presses ENTER; None if he drops."""
        table, typed = self._table, 0
        jobs = [*DIGITS, "CLEAR", "ENTER", *(["DROP"] if may_drop else [])]
        while (key := self.answer(player, jobs)) != "ENTER":
            if key == "DROP":
                return None
            if key != "CLEAR" and typed >= _MIN_WITH_FOUR_DIGITS:
                self.refused("bet.typing")
                continue
            clause = "bet.clear" if key == "CLEAR" and typed else "bet.typing"
            typed = 0 if key == "CLEAR" else 10 * typed + int(key)
            table.expect_of(player, clause, bet=typed)
            self.asks_again(clause)
        return typed

    def tries_again(self, clauses: Clauses, player: str) -> None:
        """A bet was refused."""
        before = self._script.before
        self._table.require_saying(clauses, before["message"], player)
        self._table.expect_of(player, "bet.typing", bet=0)
        self.asks_again(clauses)
        if self._script.after[f"{player}_bet"]:
            self._script.give_up()  # there is no telling what the next digit will make

    def _view(self, viewer: str, asked: str) -> None:
        table, row = self._table, self._table.rows.of[viewer]
        clauses = "view.own" if viewer == asked else ("view.own", "view.any-turn")
        table.require_saying(clauses, "look_away", viewer)
        table.turn_up("view.own", [viewer])
        table.expect_cards("view.own", *table.rows.of)
        table.says(clauses, "look_away", viewer)
        for card in row[:2]:
            card.is_sample |= card.turn is self._script.turns[0]
        if table.due["game"] == "draw" and self._script.turn is self._script.turns[1]:
            self._script.count_hand(FIRST_LOOK, strength(table.rows.faces(viewer)).name)
        table.rows.open = ()
        table.expect_cards("view.returns", viewer)
        self.asks_again("view.returns")

    def close_turn(self) -> None:
        """Judges what can be judged only of a whole turn."""
        script, table = self._script, self._table
        if not self._in_turn:
            return
        turn = script.turn
        for player in PLAYERS:
            if turn.after["turn"] in (player, "both"):
                script.observe_flashing("turn.arrow", f"{player}_arrow")
        if dealt := tuple(card.seat for card in table.rows.dealt if card.turn is turn):
            script.observe("cards.order", "cards to", dealt, tuple(table.reel.arrivals()))
        if turn.audible and all(sound.could_be is not None for sound in turn.sounds):
            self._judge_sounds()

    def _judge_sounds(self) -> None:
        """The key's own click may give way to whatever follows it."""
        due, heard = self._table.sounds, [sound.could_be for sound in self._script.turn.sounds]
        if self._key_counted and (not due or len(heard) > len(due)) and due[:1] != ["buzz"]:
            due = ["key", *due]
        fits = (name in (names or ()) for name, names in zip(due, heard, strict=True))
        if len(due) == len(heard) and all(fits):
            self._script.credit("sound.pattern")
        else:
            told = tuple("/".join(sorted(names or ())) or "unknown" for names in heard)
            self._script.depart("sound.pattern", f"sounds {shown(tuple(due))}", f"sounds {shown(told)}")
