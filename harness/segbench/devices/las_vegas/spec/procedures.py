"""Directed play that reaches each clause once. It holds no expected results: the monitor works those out."""

from itertools import cycle

from segbench import Procedure

from ..reader import GAMES, PLAYERS
from .keypads import DOUBLE, HIT, KEYS, STAND
from .players import AMPLE, Players
from .rare_hands import RARE_HANDS, play_rare_hand

_RAISES, _MOST_RAISES = 6, 260
_RARE = ("rank", "equal", "showdown", "blackjack", "double", "hole", "stud", "deck.as-drawn")


class Procedures:
    def __init__(self, players: Players) -> None:
        self._players, self._seat = players, players.seat

    def all(self) -> list[Procedure]:
        return [
            Procedure("starting", ("reset", "wallet", "ready", "turn", "keys"), self._start),
            Procedure(
                "choosing each game", ("ready", "wallet", "ante", "deck", "stud5", "stud7"), self._choose
            ),
            Procedure("blackjack bets", ("blackjack", "bet", "turn"), self._blackjack_bets),
            Procedure("poker bets", ("betting", "bet", "turn", "dealer"), self._poker_bets),
            Procedure("raising on and on", ("betting", "dealer"), self._raise_on),
            Procedure("betting the whole wallet", ("betting", "hole"), self._whole_wallet),
            Procedure("discarding", ("draw", "view", "cards"), self._discard),
            Procedure("dropping", ("drop", "betting", "draw"), self._drop),
            Procedure("looking at down cards", ("view",), self._view),
            Procedure("losing everything", ("wallet", "hole", "ante"), self._lose_everything),
            Procedure("winning too much", ("wallet.ceiling",), self._win_too_much),
            Procedure("keys that should do nothing", ("keys", "turn", "game", "wallet"), self._misuse),
            Procedure("rare hands", _RARE, self._rare_hands, "stacking"),
        ]

    def _start(self) -> None:
        players, seat = self._players, self._seat
        seat.change_batteries()
        players.do("1 ENTER ~VIEW . 1 2 3 4 5 6 ~9 ~8 CLEAR ~7 DROP VIEW ~CLEAR 6 7 8 9 0 ~4 ~0 ~5 ENTER")
        players.do("~1 ~CLEAR ~ENTER . 2 ENTER same hit ENTER")
        seat.reset()
        players.do("VIEW ~3 ~ENTER ~3 ~CLEAR 5 0 0 ENTER")
        players.start("stud5")
        seat.reset()
        players.do("VIEW $0 ENTER")

    def _choose(self) -> None:
        players = self._players
        players.sit_down(700, 300)
        for key, chooser in zip((*GAMES, "choice", "same"), cycle(PLAYERS)):
            if chooser in players.solvent:
                players.start(key, chooser)
                players.finish()

    def _blackjack_bets(self) -> None:
        players = self._players
        players.sit_down(3000, 2000)
        players.play(
            "blackjack", ". ENTER $0 $1000 $12345 ~5 ~ENTER 7 7 CLEAR $999 . $1000 $0 0 0 0 0 $1 . ~hit"
        )
        players.play("blackjack", "$1 $999")
        players.sit_down(50, 120)
        players.play("blackjack", "$51 $50 $121 $120")

    def _poker_bets(self) -> None:
        self._players.be_flush()
        for steps in (
            ". $100 $1000 ~5 ~ENTER 4 2 CLEAR $99 . $100 $99",
            "$1 7 CLEAR ENTER",
        ):
            self._players.play("draw", steps)

    def _raise_on(self) -> None:
        """On the emulator: every sum, more raises than a byte counts, and a pot of five digits."""
        amounts = [*range(1, 100)] * 3 if self._seat.can_stack else range(1, _RAISES + 2)
        self._players.sit_down(8 * AMPLE, 8 * AMPLE)
        self._players.play("draw", " ".join(f"${amount}" for amount in amounts[:_MOST_RAISES]))

    def _whole_wallet(self) -> None:
        """P1 opens and P2 answers before the dealer can change the sums."""
        for wallets, steps in (
            ((41, 61), "$41 $100 $40 $61 $21 $20"),
            ((500, 11), "$60 $1 ENTER"),
        ):
            self._players.sit_down(*wallets)
            self._players.play("draw", steps)

    def _discard(self) -> None:
        players = self._players
        for steps in ("6 ~1 3 3 CLEAR 5 ENTER 5 3 1", ". 2 4 VIEW ENTER ENTER"):
            players.be_flush()
            players.start("draw")
            players.do("VIEW ~VIEW")
            players.discard_and_finish(steps)

    def _drop(self) -> None:
        players = self._players
        for game, steps in (("stud5", "DROP DROP"), ("stud7", "~DROP $5 3 DROP")):
            players.be_flush()
            players.play(game, steps)
        players.be_flush()
        players.start("draw")
        players.discard_and_finish("1 DROP")

    def _view(self) -> None:
        players = self._players
        for game in ("stud5", "stud7"):
            players.be_flush()
            players.start(game)
            players.do("1 VIEW ~VIEW CLEAR")
            players.hold_disc()
            for _ in players.questions():
                players.do("VIEW ENTER")

    def _lose_everything(self) -> None:
        players = self._players
        for wallets in ((1, 200), (200, 1)):
            players.sit_down(*wallets)
            players.play("draw", "DROP DROP")
            players.do("~blackjack ~stud5 ~choice")
            players.play("blackjack", "~5 ~ENTER $1 ~hit ~stand")
            players.play("stud5", "~VIEW ~DROP")
        for loser, wallets in (("p2", (500, 2)), ("p1", (2, 500))):
            players.sit_down(*wallets)
            players.start("draw")
            players.do("$20 ENTER" if loser == "p2" else "ENTER $20")
            players.discard_and_finish("ENTER DROP" if loser == "p2" else "DROP")
            players.press("blackjack", player=loser)
            players.play("stud5")
        players.sit_down(1, 1)
        players.play("draw", "DROP DROP")

    def _win_too_much(self) -> None:
        players = self._players
        players.sit_down(99_999, 99_999)
        players.play("draw", "$99 ENTER")

    def _rare_hands(self) -> None:
        for hand in RARE_HANDS:
            play_rare_hand(self._seat, hand)

    def _misuse(self) -> None:
        players, seat = self._players, self._seat
        players.be_flush()
        players.do("0 hit double stand CLEAR ENTER DROP VIEW .")
        seat.begin_hand()
        seat.begin(players.key("blackjack"))
        seat.look(0.1)
        seat.begin("P1_5")
        players.do("DROP VIEW")
        seat.keep_down(players.key("3"))
        players.do("ENTER $2")
        if seat.screen == "hitting":
            players.press(*(key for key in KEYS if key not in (HIT, DOUBLE, STAND)))
            players.press(*KEYS, player=players.other)
        players.finish()
        players.start("stud5")
        for player in PLAYERS:
            if players.stay_in_until(turn=player):
                players.press(*KEYS, player=players.other)
        players.finish()
