"""Every five-card hand through the HT113RA ROM's own evaluator, against exact counts and the treys library.

Run as `tox -e exhaustive`.
"""

import sys
from collections import Counter
from itertools import combinations

from treys import Card, Evaluator

from ht1130 import Chip
from segbench.cards import DECK, RANKS, SUITS
from segbench.device import load_device
from segbench.emulation.firmware import assemble_file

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
# Unused ROM, where a CALL of the evaluator and a HALT are put. The evaluator itself is the shipped code.
STUB = 0xE00
TREYS_CARDS = {card: Card.new(card[:-1].replace("10", "T") + card[-1].lower()) for card in DECK}


class RomEvaluator:
    def __init__(self, edited=None):
        device = load_device("ht113ra")
        program, _ = assemble_file(device.firmware_source(), edited=edited)
        rom, self.symbols = bytearray(program.rom), program.symbols
        assert rom[STUB : STUB + 4] == b"\x3e" * 4
        rom[STUB : STUB + 4] = (0xF000 | self.symbols["classify_hand"]).to_bytes(2) + b"\x37\x3e"
        self.chip = Chip(rom)
        self.ram = self.chip.ram
        codes = device.unit.stacking
        self.ranks = {card: codes.rank_codes[RANKS.index(card[:-1])] for card in DECK}
        self.suits = {card: codes.suit_codes[SUITS.index(card[-1])] for card in DECK}
        self.names = {self.symbols[name]: name for name in EXACT_COUNTS}

    def __call__(self, hand):
        chip, ranks, suits = self.chip, self.symbols["player"], self.symbols["player_suits"]
        self.ram[ranks : ranks + 5] = bytes(map(self.ranks.get, hand))
        self.ram[suits : suits + 5] = bytes(map(self.suits.get, hand))
        chip.reset()
        chip.pc = STUB
        chip.run_until(chip.clock + 100_000)
        assert chip.halted, hand
        return self.names[self.ram[self.symbols["hand_class"]]]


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
