"""Every five-card hand through the HT113RA ROM's own evaluator, against exact counts and the treys library.

Run as `tox -e exhaustive`.
"""

import sys
from collections import Counter
from itertools import combinations

from treys import Card, Evaluator

from campaigns.rom_routines import RomRoutines
from segbench.cards import DECK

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


def main():
    ours, theirs, counts, disagreements = RomEvaluator(), TreysEvaluator(), Counter(), 0
    for number, hand in enumerate(combinations(DECK, 5)):
        hand = hand[number % 5 :] + hand[: number % 5]  # so that the cards are not always in order
        found = ours(hand)
        counts[found] += 1
        if found != theirs(hand):
            disagreements += 1
            if disagreements <= 10:
                print(f"{' '.join(hand)}: the ROM says {found}, treys {theirs(hand)}")
    for name, exact in EXACT_COUNTS.items():
        print(
            f"{name:16} {counts[name]:>9,}  {'exact' if counts[name] == exact else f'WRONG, not {exact:,}'}"
        )
    print(f"{counts.total():,} hands, {disagreements:,} disagreements with treys")
    return int(disagreements > 0 or counts != EXACT_COUNTS)


if __name__ == "__main__":
    sys.exit(main())
