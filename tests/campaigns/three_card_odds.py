"""Multi-hand 3 Card Poker's counts and house edges, through the ROM's own evaluator and pay routines.

Run as `python -m tests.campaigns.three_card_odds`. The ROM rates every hand in every order, and settles an
ante for every pair of strengths. All that Python adds is how many of the 407,170,400 deals each pair stands
for.
"""

import sys
from collections import Counter
from fractions import Fraction
from functools import cache, partial
from itertools import combinations, permutations

import numpy as np

from segbench.cards.deck import DECK
from tests.campaigns.rom_routines import RomRoutines
from tests.campaigns.worker_options import parser_with_workers, workers_of

HANDS = list(combinations(DECK, 3))
EXACT_COUNTS = {
    "STRAIGHT_FLUSH": 48,
    "THREE_OF_A_KIND": 52,
    "STRAIGHT": 720,
    "FLUSH": 1_096,
    "PAIR": 3_744,
    "HIGH_CARD": 16_440,
}
EXACT = {**EXACT_COUNTS, "queen high or better": 15_380, "strengths": 741, "net of Pair Plus": -512}
ANTE_EDGE = "3.3730%"
WEAKEST_PLAYED = ("QS", "6H", "4D")


class Table:
    """The ROM, with the first hand in play."""

    def __init__(self, edited=None):
        spans = {"turn_dealers_cards": "dealer_rated", "work_out_payout": "payout_known"}
        self._rom = RomRoutines("three-card-poker", edited, spans=spans)
        self.symbols = self._rom.symbols

    def _lay(self, hand, seat):
        rom, ram = self._rom, self._rom.chip.ram
        for card, place in zip(hand, ("first", "second", "third"), strict=True):
            ram[self.symbols[f"{place}_ranks"] + seat] = rom.rank_of[card]
            ram[self.symbols[f"{place}_suits"] + seat] = rom.suit_of[card]

    def turn_dealer(self, hand):
        """Its strength, with the combination first, and whether it qualifies."""
        rom = self._rom
        self._lay(hand, self.symbols["DEALER"])
        rom.run("turn_dealers_cards")
        return rom.read("dealer_strength", 4)[::-1], rom.read("notices")[0] == self.symbols["QUALIFIES"]

    def payout(self, hand, ante=0, pair_plus=0):
        """For stakes of one digit. An ante is played, against the dealer's hand that was last turned."""
        rom = self._rom
        self._lay(hand, 0)
        rom.write("hand", bytes(1))
        rom.write("ante", bytes([ante, 0, 0]))
        rom.write("pair_plus", bytes([pair_plus, 0, 0]))
        rom.write("circles", bytes([self.symbols["HAS_PLAY" if ante else "HAS_PAIR_PLUS"]]))
        rom.run("work_out_payout")
        return sum(digit * 10**place for place, digit in enumerate(rom.read("payout", 5)))


def single_hand_figures(table):
    rated = [table.turn_dealer(hand) for hand in HANDS]
    combinations_seen = Counter(strength[0] for strength, _ in rated)
    return {
        **{name: combinations_seen[table.symbols[name]] for name in EXACT_COUNTS},
        "queen high or better": sum(qualifies for _, qualifies in rated),
        "strengths": len(set(rated)),
        "net of Pair Plus": sum(table.payout(hand, pair_plus=1) - 1 for hand in HANDS),
    }


_shipped_table = cache(Table)


def _nets_against(hands, dealer):
    table = _shipped_table()
    table.turn_dealer(dealer)
    return [table.payout(hand, ante=1) - 2 for hand in hands]


def ante_edge(table, workers):
    """The loss for each credit of ante, playing Q-6-4 or better; and whether no other choice loses less."""
    strengths = [table.turn_dealer(hand)[0] for hand in HANDS]
    examples = dict(sorted(zip(strengths, HANDS, strict=True)))
    places = {strength: place for place, strength in enumerate(examples)}
    columns = workers.map(partial(_nets_against, list(examples.values())), examples.values())
    nets = np.array(list(columns), np.int64).T  # by the player's place, then the dealer's

    place_of = np.array([places[strength] for strength in strengths])
    masks = np.array([sum(1 << DECK.index(card) for card in hand) for hand in HANDS], np.uint64)
    weakest = places[table.turn_dealer(WEAKEST_PLAYED)[0]]
    net = best = deals = 0
    for place, mask in zip(place_of, masks, strict=True):
        dealers = place_of[masks & mask == 0]
        played, folded = int(nets[place, dealers].sum()), -len(dealers)
        net += played if place >= weakest else folded
        best += max(played, folded)
        deals += len(dealers)
    return Fraction(-net, deals), net == best


def main():
    arguments, table = parser_with_workers(__doc__).parse_args(), _shipped_table()
    found = single_hand_figures(table)
    found["hands whose order matters"] = sum(
        len({table.turn_dealer(order) for order in permutations(hand)}) > 1 for hand in HANDS
    )
    with workers_of(arguments) as workers:
        edge, is_best = ante_edge(table, workers)
    found |= {"edge of the ante": f"{float(edge):.4%}", "Q-6-4 is the best play": is_best}
    exact = EXACT | {
        "hands whose order matters": 0,
        "edge of the ante": ANTE_EDGE,
        "Q-6-4 is the best play": True,
    }
    for name, value in found.items():
        print(f"{name:26} {value!s:>8}  {'exact' if value == exact[name] else f'WRONG, not {exact[name]}'}")
    print(f"House edges: Pair Plus {-found['net of Pair Plus'] / len(HANDS):.4%}, ante {edge}")
    return int(found != exact)


if __name__ == "__main__":
    sys.exit(main())
