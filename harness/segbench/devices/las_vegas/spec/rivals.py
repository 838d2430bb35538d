"""Makes up poker hands that come close to each other, all from one deck."""

from collections.abc import Collection, Iterator, Sequence
from functools import cache
from itertools import combinations
from random import Random

from segbench.cards import ACE, DECK, FIVE_CARD_SHAPES, RANKS, SUITS, VALUE, dealt_as, strength

Hand = list[str]
_VALUES = range(2, ACE + 1)
_TRIES = 40
_RUNS = ("straight", "straight-flush", "royal-flush")
_SINGLES = (1, 1, 1, 1, 1)
# How many cards there are of each value, in the order in which they break a tie.
_GROUPS = {
    "pair": (2, 1, 1, 1),
    "two-pairs": (2, 2, 1),
    "three-of-a-kind": (3, 1, 1),
    "full-house": (3, 2),
    "four-of-a-kind": (4, 1),
    **dict.fromkeys(("high-card", "flush", *_RUNS), _SINGLES),
}


def _tie_breaks() -> Iterator[tuple[str, int, int]]:
    for kind, groups in _GROUPS.items():
        if kind in _RUNS:
            yield from (
                (kind, 0, value) for value in range(6, ACE + (kind == "straight")) if kind != _RUNS[2]
            )
            continue
        for step, size in enumerate(groups[:1] if groups[0] > 2 else groups):  # one deck has no equal threes
            above, below = groups[:step].count(size), groups[step + 1 :].count(size)
            no_run = groups == _SINGLES and not step
            yield from ((kind, step, value) for value in range(3 + below + no_run, ACE + 1 - above))


TIE_BREAKS = tuple(_tie_breaks())
"""Each kind of hand, each place at which two of that kind can first differ, and each value there."""


def _built(random: Random, kind: str, values: Sequence[int], taken: Collection[str]) -> Hand | None:
    """None if the deck has not those cards left, or if they make another kind."""
    suits, hand = random.sample(SUITS, len(SUITS)), Hand()
    ranks = [RANKS[(value - 1) % len(RANKS)] for value in values]
    if "flush" in kind:
        suits = [suit for suit in suits if all(rank + suit not in taken for rank in ranks)][:1]
    for rank, size in zip(ranks, _GROUPS[kind], strict=True):
        free = [rank + suit for suit in suits if rank + suit not in (*taken, *hand)]
        if len(free) < size:
            return None
        hand += random.sample(free, size)
    name = strength(hand).name
    return hand if name == kind or {name, kind} == set(_RUNS[1:]) else None


def duel(random: Random, kind: str, step: int, value: int) -> tuple[Hand, Hand]:
    """The first has that value at that step and the second one less, but the better cards after it."""
    groups = _GROUPS[kind]
    while True:
        if kind in _RUNS:
            ours, theirs = list(range(value, value - 5, -1)), list(range(value - 1, value - 6, -1))
        else:
            shared = _values(random, groups, range(step), step, value, ())
            after = range(step + 1, len(groups))
            worse, better = sorted(_values(random, groups, after, step, value, shared) for _ in range(2))
            ours, theirs = [*shared, value, *worse], [*shared, value - 1, *better]
        if (first := _built(random, kind, ours, ())) and (second := _built(random, kind, theirs, first)):
            return first, second
        if random.random() < 1 / _TRIES:  # such as 6-5-4-3-2, which is no high card
            value = random.choice([each for *where, each in TIE_BREAKS if where == [kind, step]])


def _values(
    random: Random, groups: Sequence[int], places: range, step: int, value: int, used: Sequence[int]
) -> list[int]:
    """For those places of a hand whose group at `step` has that value or one less."""
    chosen: list[int] = []
    for size in sorted({groups[place] for place in places}, reverse=True):
        free = [each for each in _VALUES if each not in (value, value - 1, *used, *chosen)]
        if size == groups[step]:
            free = [each for each in free if (each > value) == (places[0] < step)]
        count = sum(groups[place] == size for place in places)
        if len(free) < count:  # a larger group has taken one of them
            free = list(_VALUES)
        chosen += sorted(random.sample(free, count), reverse=True)
    return chosen


def rival_of(random: Random, cards: Sequence[str], by: int, taken: Collection[str] = ()) -> Hand:
    """Five cards like the best five of these, with one value changed by so much; failing that, any five."""
    own, taken = strength(cards), {*cards, *taken}
    for attempt in range(_TRIES):
        values, change = list(own.values), by * (1 + attempt // 10) if by or attempt < 10 else -1
        # The last value is tried first, as it is the easiest for a unit to lose.
        for place in range(5) if own.name in _RUNS else [random.randrange(len(values)) if attempt else -1]:
            values[place] += change
        hand = _built(random, own.name, values, taken) if 1 <= min(values) <= max(values) <= ACE else None
        if hand and (not by or (strength(hand) < own) == (by < 0)):
            return hand
    return junk(random, taken)


def junk(random: Random, taken: Collection[str]) -> Hand:
    free = [card for card in DECK if card not in taken]
    return min((random.sample(free, 5) for _ in range(4)), key=strength)


def padded(random: Random, hand: Sequence[str], taken: Collection[str]) -> Hand:
    """With two more cards that, as far as can be, make it no better."""
    values = {VALUE[card] for card in hand}
    free = [card for card in DECK if card not in taken and card not in hand]
    is_open = strength(hand).level < strength(["2S", "3S", "4S", "5S", "6H"]).level
    free.sort(
        key=lambda card: (VALUE[card] in values, is_open and VALUE[card] > min(values), random.random())
    )
    pairs = [two for two in combinations(free[:8], 2) if two[0][:-1] != two[1][:-1]] or [(free[0], free[1])]
    fitting = (two for two in pairs[:4] if strength([*hand, *two]) == strength(hand))
    return [*hand, *next(fitting, pairs[0])]


@cache
def _shapes_by_kind() -> dict[str, list[str]]:
    rated = sorted((strength(dealt_as(Random(0), shape)), shape) for shape in FIVE_CARD_SHAPES)
    return {kind: [shape for hand, shape in rated if hand.name == kind] for kind in KINDS}


KINDS = (
    *("high-card", "pair", "two-pairs", "three-of-a-kind", "straight", "flush"),
    *("full-house", "four-of-a-kind", "straight-flush", "royal-flush"),
)


def some_hand(random: Random, kind: str) -> Hand:
    return dealt_as(random, random.choice(_shapes_by_kind()[kind]))


def extremes(random: Random, higher: str, lower: str) -> tuple[Hand, Hand]:
    """The weakest of one kind without a low ace, and the strongest of the other that is left."""
    shapes = _shapes_by_kind()
    first = dealt_as(random, next(each for each in shapes[higher] if not each.startswith("A 2 3 4 5")))
    seconds = (dealt_as(random, shape) for shape in reversed(shapes[lower]) for _ in range(8))
    return first, next(each for each in seconds if set(each).isdisjoint(first))
