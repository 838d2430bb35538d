"""What poker hands are worth, by the datasheet."""

from collections.abc import Sequence

from segbench.cards import DECK, RANKS, strength

RANK = {card: RANKS.index(card[:-1]) + 1 for card in DECK}  # an ace is 1
ACE, JACK = 1, 11

POKER_RATES = {
    "nothing": 0,
    "low-pair": 0,
    "high-pair": 1,
    "two-pairs": 2,
    "three-of-a-kind": 3,
    "straight": 5,
    "flush": 8,
    "full-house": 35,
    "four-of-a-kind": 100,
    "straight-flush": 500,
    "royal-flush": 1000,
}


def poker_class(cards: Sequence[str]) -> str:
    hand = strength(cards)
    if hand.name == "pair":
        return "high-pair" if hand.values[0] >= JACK else "low-pair"
    return "nothing" if hand.name == "high-card" else hand.name


def runs_through_low_ace(cards: Sequence[str]) -> bool:
    """A-2-3-4-5, and runs such as Q-K-A-2-3: the datasheet does not say whether they are straights."""
    ranks = {RANK[card] for card in cards}
    return {ACE, 2} <= ranks and any(
        ranks == {(start + step) % 13 + 1 for step in range(5)} for start in (10, 11, 12, 13)
    )


def in_order_of_arrival(cards: Sequence[str], hands: Sequence[Sequence[str]]) -> list[str]:
    """By when each came to stay. The first of `hands` may be last round's, with a card that comes again."""

    def arrival(card: str) -> int:
        place = max(place for place, hand in enumerate(hands) if card in hand)
        while place and card in hands[place - 1]:
            place -= 1
        return place

    return sorted(cards, key=arrival)
