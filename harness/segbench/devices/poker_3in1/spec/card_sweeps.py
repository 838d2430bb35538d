"""Sweeps over the cards: kinds of hand, near misses and tie-breaks. None holds an expected result."""

from collections.abc import Sequence
from itertools import combinations, combinations_with_replacement, pairwise, permutations, product

from segbench import Seat, Sweep
from segbench.cards import FIVE_CARD_SHAPES, RANKS, SUITS, dealt_as

from . import duels, hands
from .hands import BY_VALUE, GROUPS, KINDS, POOR_QUALIFIERS, SHAPES
from .stacked import CHECKED_DOWN, Hand, play
from .terms import CARIBBEAN, DEALER, HOLDEM, LET_IT_RIDE, PLAYER

CHOICES = ("ll", "pl", "lp", "pp")
_SIDES = (PLAYER, DEALER)
# Each step of each tie-break that two hands from one deck can come to, with the tie as the last.
STEPS = [
    *(("high-card", step) for step in range(2, 6)),
    *((kind, step) for kind in ("pair", "two-pairs", "flush") for step in range(len(GROUPS[kind]) + 1)),
    *((kind, 0) for kind in ("three-of-a-kind", "full-house", "four-of-a-kind")),
]
# Two pairs and full houses are most of the shapes, so each game has every other one.
_MANY = {*SHAPES["two-pairs"], *SHAPES["full-house"]}
_RIDE_SHAPES, _STUD_SHAPES = (
    [shape for at, shape in enumerate(FIVE_CARD_SHAPES) if shape not in _MANY or at % 2 == half]
    for half in (0, 1)
)
_PAIRS_AT_THE_EDGE = ("9 9 A K Q", "10 10 2 3 4", "A A 2 3 4")
_RUNS = [" ".join(RANKS[(low + step) % 13] for step in range(5)) for low in range(10)]
_LADDERS = {
    "pair": [f"{rank} {rank} " for rank in BY_VALUE],
    "two pairs": [f"{rank} {rank} 2 2 " for rank in BY_VALUE[1:]],
    "three": [f"{rank} " * 3 for rank in BY_VALUE],
    "four": [f"{rank} " * 4 for rank in BY_VALUE],
    "straight": [f"{run} " for run in _RUNS],
    "straight flush": [f"{run} suited" for run in _RUNS],
}
_STRAIGHTS = [*_LADDERS["straight"], *_LADDERS["straight flush"]]
_NEIGHBOURS = [
    *(
        pair
        for ladder in _LADDERS.values()
        for lower, higher in pairwise(ladder)
        for pair in ((higher, lower), (lower, higher))
    ),
    *((run, run) for run in _STRAIGHTS),
]
_SEVENS = [
    *product(KINDS[2:-1], combinations_with_replacement(hands.SPARES, 2)),
    *product(_STRAIGHTS, [("top rank", "same suit")]),
]
# Every two highest cards, every third to an ace-king, and every pair.
_DEALERS_HANDS = [
    *(f"{high} {second} 2 3 6" for second, high in combinations(BY_VALUE[5:], 2)),
    *(f"A K {third} 3 2" for third in BY_VALUE[2:11]),
    *("A Q J 10 9", "K Q J 10 8", "A K Q J 9", "A 6 4 3 2", "7 5 4 3 2"),
    *SHAPES["pair"][:13],
]


def ride(seat: Seat, cards: Sequence[str], choices: str | None = None) -> None:
    play(seat, Hand(LET_IT_RIDE, cards, choices or seat.random.choice(CHOICES)))


def stud(seat: Seat, one: Sequence[str], other: Sequence[str], first_to: str = PLAYER) -> None:
    play(seat, Hand(CARIBBEAN, [*one, *other] if first_to == PLAYER else [*other, *one], "c"))


def _ride_kind(seat: Seat, kind: str, choices: str) -> None:
    ride_shape(seat, seat.random.choice(SHAPES.get(kind, [kind])), choices)


def ride_shape(seat: Seat, shape: str, choices: str | None = None) -> None:
    ride(seat, dealt_as(seat.random, shape), choices)


def stud_shape(seat: Seat, shape: str) -> None:
    _against_a_poor_dealer(seat, dealt_as(seat.random, shape))


def _against_a_poor_dealer(seat: Seat, cards: Sequence[str]) -> None:
    stud(seat, cards, hands.beside(seat.random, cards, POOR_QUALIFIERS))


def _ride_pair(seat: Seat, rank: str, places: tuple[int, int]) -> None:
    cards = [other + seat.random.choice(SUITS) for other in seat.random.sample(("3", "6", "8", "Q", "K"), 3)]
    for place, suit in zip(places, seat.random.sample(SUITS, 2), strict=True):
        cards.insert(place, rank + suit)
    ride(seat, cards)


def _in_a_suit(seat: Seat, game: str, ranks: str, suit: str) -> None:
    cards = [rank + suit for rank in seat.random.sample(ranks.split(), 5)]
    (ride if game == LET_IT_RIDE.name else _against_a_poor_dealer)(seat, cards)


def _flush_but_one(seat: Seat, suits: tuple[str, str], place: int) -> None:
    ride(seat, [rank + suits[at == place] for at, rank in enumerate(("2", "9", "4", "K", "7"))])


def _kinds(seat: Seat, player: str, dealer: str) -> None:
    """The dealer's high card is ace-king, and his `nothing` is less."""
    shape = {"high-card": POOR_QUALIFIERS[0], "nothing": "A Q 9 7 4"}.get(dealer)
    theirs = dealt_as(seat.random, shape) if shape else hands.of_kind(seat.random, dealer)
    stud(seat, hands.kind_beside(seat.random, theirs, player), theirs)


def _tie_break(seat: Seat, step: tuple[str, int], higher: str) -> None:
    stud(seat, *hands.close_hands(seat.random, *step), higher)


def _neighbours(seat: Seat, shapes: tuple[str, str]) -> None:
    taken = [word for shape in shapes for word in shape.split()]
    free = seat.random.sample([rank for rank in RANKS if rank not in taken], 6)
    one, other = (
        " ".join([*shape.split(), *kickers[: max(0, 5 - len(shape.split()))]])
        for shape, kickers in zip(shapes, (free[:3], free[3:]), strict=True)
    )
    cards = dealt_as(seat.random, one)
    stud(seat, cards, hands.beside(seat.random, cards, [other]))


def qualifying(seat: Seat, dealer: str) -> None:
    theirs = dealt_as(seat.random, dealer)
    stud(seat, hands.kind_beside(seat.random, theirs, seat.random.choice(KINDS[:4])), theirs)


def _ace_king(seat: Seat, places: tuple[int, int]) -> None:
    others = iter(dealt_as(seat.random, "4 7 9"))
    high = {place: rank + seat.random.choice(SUITS) for place, rank in zip(places, "AK", strict=True)}
    theirs = [high.get(place) or next(others) for place in range(5)]
    stud(seat, hands.kind_beside(seat.random, theirs, seat.random.choice(KINDS[:2])), theirs)


def _stud_fold(seat: Seat, kind: str, whose: str) -> None:
    cards = hands.of_kind(seat.random, kind)
    others = hands.any_but(seat.random, cards, 5)
    play(seat, Hand(CARIBBEAN, cards + others if whose == PLAYER else others + cards, "f"))


def holdem_duel(seat: Seat, duel: str, higher: str) -> None:
    one, other, board = hands.disguised(seat.random, duel.split("/"))
    holes = one + other if higher == PLAYER else other + one
    play(seat, Hand(HOLDEM, holes + board, CHECKED_DOWN))


def _seven_cards(seat: Seat, five: str, spares: tuple[str, str]) -> None:
    """`five` is a kind or a shape."""
    cards = dealt_as(seat.random, seat.random.choice(SHAPES.get(five, [five])))
    seven = hands.seven_cards(seat.random, cards, spares)
    holes = [seven[:2], hands.near_twin(seat.random, seven[:2], seven)]
    one, other = seat.random.sample(holes, 2)
    play(seat, Hand(HOLDEM, [*one, *other, *seven[2:]], CHECKED_DOWN))


CARD_SWEEPS = (
    Sweep(
        "Let It Ride: kinds against bets",
        _ride_kind,
        "stacking",
        kind=(*KINDS, *_PAIRS_AT_THE_EDGE),
        choices=CHOICES,
    ),
    Sweep(
        "Let It Ride: hands and near misses",
        ride_shape,
        "stacking",
        shape=_RIDE_SHAPES,
    ),
    Sweep(
        "Let It Ride: where a pair lies",
        _ride_pair,
        "stacking",
        rank=("9", "10", "A"),
        places=list(combinations(range(5), 2)),
    ),
    Sweep(
        "a flush but for one card",
        _flush_but_one,
        "stacking",
        suits=list(combinations(SUITS, 2)),
        place=range(5),
    ),
    Sweep(
        "flushes in each suit",
        _in_a_suit,
        "stacking",
        game=(LET_IT_RIDE.name, CARIBBEAN.name),
        ranks=("2 3 4 5 7", "A K Q J 9", _RUNS[0], _RUNS[4], *_RUNS[-2:]),
        suit=SUITS,
    ),
    Sweep("Caribbean: hands and near misses", stud_shape, "stacking", shape=_STUD_SHAPES),
    Sweep("Caribbean: kind against kind", _kinds, "stacking", player=KINDS, dealer=("nothing", *KINDS)),
    Sweep("Caribbean: tie-breaks", _tie_break, "stacking", step=STEPS, higher=_SIDES),
    Sweep("Caribbean: neighbouring ranks", _neighbours, "stacking", shapes=_NEIGHBOURS),
    Sweep("Caribbean: qualifying", qualifying, "stacking", dealer=_DEALERS_HANDS),
    Sweep("Caribbean: where ace-king lies", _ace_king, "stacking", places=list(permutations(range(5), 2))),
    Sweep("Caribbean: folded hands", _stud_fold, "stacking", kind=KINDS, whose=_SIDES),
    Sweep(
        "Hold'em: showdowns that turn on a card",
        holdem_duel,
        "stacking",
        duel=(*duels.TIE_BREAKS, *duels.CLASSES),
        higher=_SIDES,
    ),
    Sweep(
        "Hold'em: kinds with two more cards",
        lambda seat, case: _seven_cards(seat, *case),
        "stacking",
        case=_SEVENS,
    ),
)
