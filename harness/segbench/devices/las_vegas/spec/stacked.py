"""Directed play with chosen cards."""

from collections.abc import Iterable, Sequence
from functools import partial
from itertools import cycle

from segbench import Procedure
from segbench.cards import SUITS
from segbench.devices.las_vegas.reader import PLAYERS
from segbench.devices.las_vegas.spec import cases
from segbench.devices.las_vegas.spec.players import Players

_MOVES = {"H": "hit", "S": "stand", "D": "double"}
_BETS = (7, 10, 25, 3, 99, 101)
_SHOWDOWNS = ("rank", "equal", "face", "deck.as-drawn", "showdown.named", "showdown.marks", "showdown.pot")


def _hands(case: str) -> list[list[str]]:
    return [hand.split() for hand in case.split("/")]


def _in_rounds(hands: Sequence[Sequence[str]]) -> list[str]:
    return [card for cards in zip(*hands, strict=True) for card in cards]


class StackedDeals:
    def __init__(self, players: Players) -> None:
        self._players, self._seat = players, players.seat

    def all(self) -> list[Procedure]:
        poker = partial(self._showdowns, "stud5")
        runs = (
            ("blackjack hands", ("blackjack", "double", "face"), self._blackjack_hands),
            ("doubling on little", ("double",), self._double_on_little),
            ("filling the wallet", ("wallet.ceiling",), self._fill_wallet),
            ("the order of hands", _SHOWDOWNS, partial(poker, cases.LADDER, 3)),
            ("close hands", _SHOWDOWNS, partial(poker, cases.CLOSE_CALLS, 2)),
            ("every rank", _SHOWDOWNS, partial(poker, list(cases.every_card_in_play()), 1)),
            ("ties", ("showdown",), self._ties),
            ("seven cards", (*_SHOWDOWNS, "stud7"), partial(self._showdowns, "stud7", cases.SEVEN_CARDS, 2)),
            ("hands at draw", _SHOWDOWNS, self._draws),
            ("who bets first", ("stud",), partial(poker, cases.OPENERS, 3)),
            ("winning from the hole", ("hole",), self._win_from_the_hole),
        )
        return [Procedure(name, aims, run, "stacking") for name, aims, run in runs]

    def _deal(self, game: str, cards: Iterable[str], steps: str = "") -> None:
        players = self._players
        self._seat.stack(cards)
        players.play(game, steps)
        self._seat.use_up_stacked_cards(self._spare_hand)

    def _spare_hand(self) -> None:
        if self._seat.settle() != "choosing":
            self._players.be_flush()
        self._players.play("blackjack")

    def _blackjack(self, case: str, *bets: int) -> None:
        cards, _, moves = case.partition(":")
        dealer, *hands, later = _hands(cards)
        ranks = [*_in_rounds([*hands, dealer]), *later]
        steps = [*(f"${bet}" for bet in bets), *(_MOVES[move] for move in moves.strip())]
        self._deal("blackjack", map("".join, zip(ranks, cycle(SUITS))), " ".join(steps))

    def _blackjack_hands(self) -> None:
        for number, (case, bet) in enumerate(zip(cases.BLACKJACK, cycle(_BETS))):
            first_half = number < len(cases.BLACKJACK) // 2
            self._players.be_flush("p1" if first_half else "p2")
            self._blackjack(case, bet)
        for case, bet in zip(cases.TWO_AT_BLACKJACK, cycle(_BETS)):
            self._players.be_flush()
            self._blackjack(case, bet, bet + 4)

    def _double_on_little(self) -> None:
        for wallet, bet in cases.SHORT_OF_MONEY:
            self._players.sit_down(wallet, 0)
            self._blackjack("10 6 / 6 5 / 2 3: DHS", bet)

    def _fill_wallet(self) -> None:
        self._players.sit_down(99_990, 9_999)
        for _ in range(2):
            self._blackjack("10 8 / 10 9 / 10 9 /: SS", 9, 1)

    def _showdowns(self, game: str, showdowns: Sequence[str], times: int) -> None:
        """Each is dealt `times` times, to different seats."""
        for number, case in enumerate(showdowns):
            hands = _hands(case)
            for turn in range(number, number + times):
                self._players.be_flush(*PLAYERS[: len(hands) - 1])
                shift = turn % len(hands)
                self._deal(game, _in_rounds(hands[shift:] + hands[:shift]))

    def _ties(self) -> None:
        self._showdowns("stud5", cases.TIES, 3)
        for steps in ("", "$1", "$1 ENTER ENTER $2 DROP", "DROP"):
            self._players.be_flush()
            self._deal("draw", _in_rounds(_hands(cases.TIES[3])), steps)

    def _draws(self) -> None:
        players = self._players
        for case, steps in cases.DRAWS:
            players.be_flush("p1")
            *hands, later = _hands(case)
            self._seat.stack([*_in_rounds(hands), *later])
            players.start("draw")
            players.discard_and_finish(f"VIEW {steps} VIEW")
            self._seat.use_up_stacked_cards(self._spare_hand)

    def _win_from_the_hole(self) -> None:
        self._players.sit_down(30, 2)
        self._deal(
            "draw", _in_rounds(_hands("2S 4H 6D 9C JS / 10H JH QH KH AH / 3S 5H 7D 8C QS")), "$29 ENTER"
        )
        self._players.play("draw")
