"""Directed play that needs only keys. It holds no expected results: the monitor works those out."""

from segbench import Procedure
from segbench.devices.las_vegas.reader import PLAYERS
from segbench.devices.las_vegas.spec.keypads import DOUBLE, HIT, KEYS, STAND
from segbench.devices.las_vegas.spec.players import Players

_MAX_TRIES = 12
_RAISES = 20  # more than a nibble counts
_DISCARDS = (
    "1 ENTER",
    "2 4 ENTER",
    "5 3 1",
    "ENTER",
    "3 3 CLEAR 5 ENTER",
    "4 2 CLEAR ENTER",
    "2 3 4",
    "5 4 ENTER",
)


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
        for wallets, chooser in (((700, 300), "p1"), ((300, 700), "p2"), ((400, 0), "p1"), ((0, 400), "p2")):
            players.sit_down(*wallets)
            for game in ("stud5", "blackjack", "stud7", "draw", "choice"):
                for key in [game, "same"] if all(wallets) else [game]:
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
        for wallets in ((50, 120), (209, 9)):
            players.sit_down(*wallets)
            players.play(
                "blackjack", " ".join(f"${wallet + over}" for wallet in wallets for over in (100, 1, 0))
            )

    def _poker_bets(self) -> None:
        self._players.be_flush()
        for steps in (
            ". $100 $1000 ~5 ~ENTER 4 2 CLEAR $99 . $100 $99",
            "$1 7 CLEAR ENTER",
            "ENTER $25 $0",
            "$75 $25 $25",
        ):
            self._players.play("draw", steps)

    def _raise_on(self) -> None:
        self._players.be_flush()
        self._players.play("draw", "$1 " * (1 + _RAISES))

    def _whole_wallet(self) -> None:
        """P1 opens and P2 answers before the dealer can change the sums."""
        for wallets, steps in (
            ((41, 61), "$41 $100 $40 $61 $21 $20"),
            ((500, 11), "$60 $1 ENTER"),
            ((500, 31), "$30 $1 ENTER"),
            ((1, 1), "$1"),
        ):
            self._players.sit_down(*wallets)
            self._players.play("draw", steps)

    def _discard(self) -> None:
        players = self._players
        for first, second in zip(_DISCARDS, (*_DISCARDS[1:], _DISCARDS[0]), strict=True):
            players.be_flush()
            players.start("draw")
            players.do("VIEW ~VIEW")
            players.discard_and_finish(f"6 0 ~1 {first} {second}")
        players.be_flush()
        players.start("draw")
        players.discard_and_finish(". 2 VIEW ~VIEW ENTER")

    def _drop(self) -> None:
        players = self._players
        for game in ("stud5", "stud7", "draw"):
            for steps in ("DROP", "DROP DROP", "~DROP $5 3 DROP", "$99 DROP $99 $99 $99 $99"):
                players.be_flush()
                players.play(game, steps)
        for steps in ("1 DROP", "ENTER DROP", "DROP DROP"):
            players.be_flush()
            players.start("draw")
            players.discard_and_finish(steps)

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
        players, seat = self._players, self._seat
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
        for wallets in ((1, 1), (0, 1)):
            players.sit_down(*wallets)
            players.play("draw", "DROP DROP")
        players.sit_down(5, 0)
        for _ in range(_MAX_TRIES):
            if seat.screen == "choosing":
                players.start("blackjack")
                players.enter(players.wallet)
                for _ in players.questions():
                    players.press("hit")

    def _win_too_much(self) -> None:
        players = self._players
        players.sit_down(99_999, 99_999)
        players.play("draw", "$99 ENTER")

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
