"""Every five-card hand through the HT113RA ROM's own evaluator, against exact counts and the treys library.

Run as `tox -e exhaustive`.
"""

import sys
from collections import Counter
from functools import cache
from itertools import combinations

from treys import Card, Evaluator

from segbench.cards.deck import DECK
from tests.campaigns.rom_routines import RomRoutines
from tests.campaigns.worker_options import parser_with_workers, workers_of

EXACT_COUNTS = {
    "ROYAL_FLUSH": 4,
    "STRAIGHT_FLUSH": 36,
    "FOUR_OF_A_KIND": 624,
    "FULL_HOUSE": 3_744,
    "FLUSH": 5_108,
    "STRAIGHT": 10_200,
    "THREE_OF_A_KIND": 54_912,
    "TWO_PAIRS": 123_552,
    "JACKS_OR_BETTER": 337_920,
    "NOTHING": 1_302_540 + 1_098_240 - 337_920,
}
FIRST_CARDS = range(len(DECK) - 4)
TREYS_CARDS = {card: Card.new(card[:-1].replace("10", "T") + card[-1].lower()) for card in DECK}


class RomEvaluator:
    def __init__(self, edited=None):
        self.rom = RomRoutines("ht113ra", edited, calls=["classify_hand"])
        self.names = {self.rom.symbols[name]: name for name in EXACT_COUNTS}

    def __call__(self, hand):
        rom = self.rom
        rom.write("player", bytes(map(rom.rank_of.get, hand)))
        rom.write("player_suits", bytes(map(rom.suit_of.get, hand)))
        rom.run("classify_hand")
        return self.names[rom.read("hand_class")[0]]


class TreysEvaluator:
    CLASSES = list(EXACT_COUNTS)  # in the order of its class numbers

    def __init__(self):
        self.evaluator = Evaluator()
        self.weakest_jacks = self.strength(["JS", "JH", "2S", "3S", "4S"])

    def strength(self, hand):
        return self.evaluator.evaluate([TREYS_CARDS[card] for card in hand], [])

    def __call__(self, hand):
        strength = self.strength(hand)  # lower is stronger
        return (
            "NOTHING"
            if strength > self.weakest_jacks
            else self.CLASSES[self.evaluator.get_rank_class(strength)]
        )


def hands_from(first):
    """Every hand whose earliest card in the deck is this one."""
    return ((DECK[first], *rest) for rest in combinations(DECK[first + 1 :], 4))


@cache
def _evaluators():
    return RomEvaluator(), TreysEvaluator()


def check_hands_from(first):
    (ours, theirs), counts, disagreements = _evaluators(), Counter(), []
    for number, hand in enumerate(hands_from(first)):
        hand = hand[number % 5 :] + hand[: number % 5]  # so that the cards are not always in order
        found = ours(hand)
        counts[found] += 1
        if found != theirs(hand):
            disagreements.append(f"{' '.join(hand)}: the ROM says {found}, treys {theirs(hand)}")
    return counts, disagreements


def main():
    counts, disagreements = Counter(), []
    with workers_of(parser_with_workers(__doc__).parse_args()) as workers:
        for some_counts, some_disagreements in workers.map(check_hands_from, FIRST_CARDS):
            counts += some_counts
            disagreements += some_disagreements
    for disagreement in disagreements[:10]:
        print(disagreement)
    for name, exact in EXACT_COUNTS.items():
        print(
            f"{name:16} {counts[name]:>9,}  {'exact' if counts[name] == exact else f'WRONG, not {exact:,}'}"
        )
    print(f"{counts.total():,} hands, {len(disagreements):,} disagreements with treys")
    return int(bool(disagreements) or counts != EXACT_COUNTS)


if __name__ == "__main__":
    sys.exit(main())
