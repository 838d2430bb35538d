"""Makes up cards for the sweeps, all from one deck."""

from collections.abc import Sequence
from random import Random

from segbench.cards import DECK, FIVE_CARD_SHAPES, RANKS, SUITS, VALUE, all_different, dealt_as, strength

Cards = list[str]

BY_VALUE = (*RANKS[1:], RANKS[0])
# The sizes of the groups of like rank in each class that has a tie-break, but for the straights.
GROUPS = {
    "high-card": (1, 1, 1, 1, 1),
    "pair": (2, 1, 1, 1),
    "two-pairs": (2, 2, 1),
    "three-of-a-kind": (3, 1, 1),
    "flush": (1, 1, 1, 1, 1),
    "full-house": (3, 2),
    "four-of-a-kind": (4, 1),
}
SPARES = ("top rank", "last rank", "above", "below", "same suit", "like the last")
_TRIES = 2000


def _shapes_by_kind() -> dict[str, list[str]]:
    random, found = Random(0), dict[tuple[int, str], list[str]]()
    for shape in FIVE_CARD_SHAPES:
        hand = strength(dealt_as(random, shape))
        found.setdefault((hand.level, hand.name), []).append(shape)
    return {name: shapes for (_, name), shapes in sorted(found.items())}


SHAPES = _shapes_by_kind()
KINDS = tuple(SHAPES)
POOR_QUALIFIERS = ("A K 7 3 2", "6 6 8 9 4")  # for the dealer; no hand rules out both


def of_kind(random: Random, kind: str) -> Cards:
    return dealt_as(random, random.choice(SHAPES[kind]))


def beside(random: Random, taken: Sequence[str], shapes: Sequence[str]) -> Cards:
    """The first of the shapes that the rest of the deck can give, or else any five cards."""
    for shape in shapes:
        for _ in range(40):
            if set(cards := dealt_as(random, shape)).isdisjoint(taken):
                return cards
    return any_but(random, taken, 5)


def kind_beside(random: Random, taken: Sequence[str], kind: str) -> Cards:
    return beside(random, taken, random.sample(SHAPES[kind], len(SHAPES[kind])))


def any_but(random: Random, taken: Sequence[str], count: int) -> Cards:
    return random.sample([card for card in DECK if card not in taken], count)


def close_hands(random: Random, kind: str, step: int) -> tuple[Cards, Cards]:
    """The first is one rank higher at that step of the tie-break, and lower after it. Past the end, a tie.

    A high card is ace-king, so that either would qualify.
    """
    groups, suited = GROUPS[kind], " suited" * (kind == "flush")
    for _ in range(_TRIES):
        values = (
            [*random.sample(range(2, 13), 3), 13, 14]
            if kind == "high-card"
            else random.sample(range(2, 15), len(groups))
        )
        values = [value for _, value in sorted(zip(groups, values, strict=True), reverse=True)]
        others = [value + (place > step) - (place == step) for place, value in enumerate(values)]
        if len(set(others)) == len(others) and all(2 <= value <= 14 for value in others):
            high = dealt_as(random, _shape(groups, values) + suited)
            low = beside(random, high, [_shape(groups, others) + suited])
            if [strength(high)[1:], strength(low)[1:]] == [(kind, tuple(values)), (kind, tuple(others))]:
                return high, low
    raise ValueError(f"no two hands of {kind} first differ at step {step}")


def _shape(groups: Sequence[int], values: Sequence[int]) -> str:
    return " ".join(
        BY_VALUE[value - 2] for size, value in zip(groups, values, strict=True) for _ in range(size)
    )


def seven_cards(random: Random, five: Sequence[str], spares: Sequence[str]) -> Cards:
    """Each spare card is related to the five in one of the ways in SPARES."""
    cards, values = list(five), strength(five).values
    for spare in spares:
        wanted = {
            "top rank": values[0],
            "last rank": values[-1],
            "above": max(values) + 1,
            "below": min(values) - 1,
            "like the last": VALUE[cards[-1]],
        }
        rank = BY_VALUE[(wanted[spare] - 2) % 13] if spare in wanted else random.choice(RANKS)
        suit = five[0][-1] if spare == "same suit" or random.random() < 0.3 else random.choice(SUITS)
        cards = all_different([*cards, rank + suit])
    return random.sample(cards, len(cards))


def near_twin(random: Random, hole: Sequence[str], taken: Sequence[str]) -> Cards:
    """Hole cards that match these or just miss them, in rank or in suit."""
    near = [BY_VALUE[(VALUE[card] - 2 + random.choice((-1, 0, 0, 1))) % 13] + card[-1] for card in hole]
    return all_different([*taken, *near])[len(taken) :]


def disguised(random: Random, rows: Sequence[str]) -> list[Cards]:
    """The same rows with the suits exchanged, and each in any order."""
    suits = dict(zip(SUITS, random.sample(SUITS, len(SUITS)), strict=True))
    dealt = [[card[:-1] + suits[card[-1]] for card in row.split()] for row in rows]
    return [random.sample(row, len(row)) for row in dealt]
