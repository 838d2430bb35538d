"""Directed play that chooses the cards and the bank."""

from collections.abc import Collection, Sequence
from itertools import combinations

from segbench import Seat
from segbench.devices.three_card_poker.reader import HANDS
from segbench.devices.three_card_poker.spec.play import Bets, deal, finish_game, place_bets
from segbench.devices.three_card_poker.spec.procedures import reset_in_mid_game
from segbench.devices.three_card_poker.spec.table import LARGEST_BANK

_PAYING = ("9H 10H JH", "7S 7D 7C", "4D 5S 6C", "2C 9C KC", "8S 8H 3D")
_PAYING_AT_THE_EDGES = ("QD AD KD", "AS AH AC", "3H 2S 4C", "2D 3D 5D", "2H 6S 2C")
_STRAIGHT_FLUSHES = ("9H 10H JH", "2D 3D 4D", "QC KC AC", "5S 6S 7S", "4H 5H 6H")
_NOT_PAYING = ("AH KS JD", "KH 2H AC", "QC 10S 5D", "JC 10C 8D", "2D 3H 5S")
_DEALERS = ("AS KS QS", "QH 3S 2H", "JS 10D 8C")
# The weakest and strongest of each combination, and neighbours that differ in one card, from low to high.
_LADDER = (
    *("Q 3 2", "Q 4 2", "Q 4 3", "Q J 9", "K 3 2", "K Q 10", "A 4 2", "A K 2", "A K J"),
    *("2 2 3", "2 2 A", "3 3 2", "K K A", "A A 2", "A A K"),
    *("5 3 2 suited", "9 7 2 suited", "9 7 3 suited", "9 8 2 suited", "A K J suited"),
    *("A 2 3", "2 3 4", "J Q K", "Q K A", "2 2 2", "K K K", "A A A"),
    *("A 2 3 suited", "2 3 4 suited", "J Q K suited", "Q K A suited"),
)


def _game(seat: Seat, hands: Sequence[str], dealer: str, folds: Collection[int] = ()) -> None:
    def play() -> None:
        deal(seat)
        finish_game(seat, lambda hand: hand in folds)

    seat.stack(" ".join([*hands, dealer]))
    play()
    seat.use_up_stacked_cards(play)


def _sit_down(seat: Seat, bets: Bets, bank: int = 50_000) -> None:
    place_bets(seat, {})
    seat.set_bank(bank)
    place_bets(seat, bets)


def worked_examples(seat: Seat) -> None:
    for bets, hand, dealer in (
        ((0, 1), "2H 7H JH", "5S 6S 7S"),
        ((1, 0), "9S 9H 4D", "3D 6S 2C"),
        ((2, 0), "2H 7H JH", "KS KD 4C"),
    ):
        _sit_down(seat, {3: bets})
        _game(seat, [hand], dealer)


def schedules(seat: Seat) -> None:
    """Each bet alone shows whose odds are wrong; then both, at stakes that tell the parts apart."""
    for bets in ((0, 1), (1, 0), (7, 11)):
        _sit_down(seat, dict.fromkeys(HANDS, bets))
        for dealer in _DEALERS:
            for hands in (_PAYING, _NOT_PAYING):
                _game(seat, hands, dealer)
        _game(seat, _PAYING_AT_THE_EDGES, "QH 6C 4S")
        if bets[0]:
            _game(seat, _PAYING, "JS 10D 8C", folds=HANDS)
            _game(seat, _NOT_PAYING, "QH 3S 2H", folds=(1, 3, 5))


def ranking(seat: Seat) -> None:
    """The dealer holds each rung of the ladder against the five around it, which gives a tie too."""
    _sit_down(seat, dict.fromkeys(HANDS, (1, 0)))
    for place, rung in enumerate(_LADDER):
        first = min(max(place - 2, 0), len(_LADDER) - len(HANDS))
        hands = [_cards(each, seat) for each in _LADDER[first : first + len(HANDS)]]
        _game(seat, hands, _cards(rung, seat))


def _cards(rung: str, seat: Seat) -> str:
    ranks, suits = rung.split()[:3], seat.random.choice(list(combinations("SHDC", 3)))
    cards = [rank + suits[0 if "suited" in rung else place] for place, rank in enumerate(ranks)]
    return " ".join(seat.random.sample(cards, len(cards)))


def voided_winners(seat: Seat) -> None:
    """Any one of these hands wins more than all the stakes, so paying it cannot pass for a refund."""
    for choices in (2, len(HANDS)):
        _sit_down(seat, {})
        seat.stack(" ".join([*_STRAIGHT_FLUSHES, "QH 3S 2H"]))
        reset_in_mid_game(seat, choices)


def large_sums(seat: Seat) -> None:
    _sit_down(seat, dict.fromkeys(HANDS, (500, 500)), 99_999)
    _game(seat, _STRAIGHT_FLUSHES, "QH 3S 2H")
    _sit_down(seat, {1: (499, 0), 2: (0, 387), 3: (68, 159)}, 100_001)
    _game(seat, _PAYING[:3], "QH 3S 2H")
    for bank in (LARGEST_BANK - 41, LARGEST_BANK - 40, LARGEST_BANK - 39):
        _sit_down(seat, {5: (0, 1)}, bank)
        _game(seat, _PAYING[:1], "QH 3S 2H")
    seat.change_batteries()
