"""The library's poker evaluator, inside each ROM that ships it, against the treys library.

Run as `python -m tests.campaigns.poker_order [DEVICE ...]`. All five-card hands must come in treys' order and
classes, with 7,462 strengths. In sampled seven-card showdowns, each hand must then have the strength of its
best five, and the ROM's own comparison must name the same winner.
"""

import math
import sys
from collections import Counter
from functools import cache, partial
from itertools import pairwise
from random import Random

from treys import Evaluator

from segbench.cards.deck import DECK
from tests.campaigns.exhaustive_poker import FIRST_CARDS, TREYS_CARDS, hands_from
from tests.campaigns.rom_routines import RomRoutines
from tests.campaigns.worker_options import parser_with_workers, workers_of

DEVICES = ("poker-3in1", "las-vegas")
STRENGTHS = 7_462
ROYAL_FLUSH = 9  # the ROM's classes count up to this one, and treys' count down to it
SHOWDOWNS_A_TASK = 20_000
TREYS = Evaluator()


class LibraryEvaluator:
    def __init__(self, device_name, edited=None):
        calls, spans = ["keep_as_best", "compare_with_best"], {"rate_hand": "hand_rated"}
        self.rom = rom = RomRoutines(device_name, edited, calls, spans)
        self._bits = {card: rom.suit_of[card] << 8 * rom.rank_of[card] for card in DECK}
        self._signs = {
            rom.symbols[name]: sign for name, sign in (("WEAKER", -1), ("EQUAL", 0), ("STRONGER", 1))
        }

    def strength(self, hand):
        """The class and five ranks; more is stronger."""
        self.rom.write("hand_suits", sum(map(self._bits.get, hand)).to_bytes(16, "little"))
        self.rom.run("rate_hand")
        return self.rom.read("strength", 6)

    def showdown(self, first, second):
        """Both strengths, and the ROM's verdict: 1 if the second hand wins, -1 if it loses, 0 for a tie."""
        kept = self.strength(first)
        self.rom.run("keep_as_best")
        other = self.strength(second)
        self.rom.run("compare_with_best")
        return kept, other, self._signs[self.rom.chip.r[4]]


def treys_place(hand):
    """From 1 for a royal flush to 7,462."""
    return TREYS.evaluate([TREYS_CARDS[card] for card in hand], [])


class Agreement:
    """One ROM's strengths, which must pair off one to one with treys' places, in the opposite order."""

    def __init__(self, evaluator):
        self.evaluator = evaluator
        self.examples = {}  # a hand for each pair of a strength and a place
        self.verdicts = Counter()
        self._wrong_winners = []

    def add_hand(self, hand, place):
        self.examples.setdefault((self.evaluator.strength(hand), place), hand)

    def add_showdown(self, hands, places):
        *strengths, verdict = self.evaluator.showdown(*hands)
        for strength, place, hand in zip(strengths, places, hands, strict=True):
            self.examples.setdefault((strength, place), hand)
        self.verdicts[verdict] += 1
        if verdict != (places[0] > places[1]) - (places[0] < places[1]):
            self._wrong_winners.append(hands)

    def absorb(self, other):
        self.examples = other.examples | self.examples
        self.verdicts += other.verdicts
        self._wrong_winners += other._wrong_winners

    def problems(self):
        found = [
            f"the wrong winner of {_named(one)} and {_named(other)}" for one, other in self._wrong_winners
        ]
        pairs = sorted(self.examples)
        found += [
            f"{_named(self.examples[weaker])} and {_named(self.examples[stronger])} are out of order"
            for weaker, stronger in pairwise(pairs)
            if weaker[0] == stronger[0] or weaker[1] <= stronger[1]
        ]
        found += [
            f"{_named(hand)} is in the wrong class"
            for (strength, place), hand in self.examples.items()
            if strength[0] != ROYAL_FLUSH - TREYS.get_rank_class(place)
        ]
        return found


def _named(hand):
    return " ".join(hand)


def check_hands(agreements, hands):
    count = 0
    for hand in hands:
        place, count = treys_place(hand), count + 1
        for agreement in agreements:
            agreement.add_hand(hand, place)
    return count


def check_showdowns(agreements, count, seed=0, deck=DECK):
    """Two players share five cards, as in Hold'em, so that kickers and ties are common."""
    random = Random(seed)
    for _ in range(count):
        cards = random.sample(deck, 9)
        hands = cards[:7], cards[2:]
        places = [treys_place(hand) for hand in hands]
        for agreement in agreements:
            agreement.add_showdown(hands, places)


_evaluator_in = cache(LibraryEvaluator)


def _check_share(devices, showdowns, task):
    """A task is the hands from one first card, or a seed's share of the showdowns."""
    kind, number = task
    agreements, hands = [Agreement(_evaluator_in(name)) for name in devices], 0
    if kind == "hands":
        hands = check_hands(agreements, hands_from(number))
    else:
        check_showdowns(agreements, min(SHOWDOWNS_A_TASK, showdowns - number * SHOWDOWNS_A_TASK), number)
    for agreement in agreements:
        agreement.evaluator = None  # it stays with the worker
    return hands, agreements


def main():
    parser = parser_with_workers(__doc__)
    parser.add_argument("devices", nargs="*", default=DEVICES, metavar="DEVICE")
    parser.add_argument("--showdowns", type=int, default=1_000_000)
    arguments = parser.parse_args()
    if others := set(arguments.devices) - set(DEVICES):
        parser.error(f"the evaluator is in {' and '.join(DEVICES)}, not {min(others)}")
    agreements, hands = {name: Agreement(None) for name in arguments.devices}, 0
    tasks = [("hands", first) for first in FIRST_CARDS]
    tasks += [("showdowns", seed) for seed in range(math.ceil(arguments.showdowns / SHOWDOWNS_A_TASK))]
    with workers_of(arguments) as workers:
        for count, shares in workers.map(partial(_check_share, list(agreements), arguments.showdowns), tasks):
            hands += count
            for agreement, share in zip(agreements.values(), shares, strict=True):
                agreement.absorb(share)
    failed = False
    for name, agreement in agreements.items():
        problems, strengths = agreement.problems(), len({strength for strength, _ in agreement.examples})
        print(
            f"{name}: {hands:,} five-card hands and {agreement.verdicts.total():,} seven-card showdowns "
            f"({agreement.verdicts[0]:,} tied), {strengths:,} strengths, "
            f"{len(problems):,} disagreements with treys",
            *problems[:10],
            sep="\n  ",
        )
        failed |= bool(problems) or strengths != STRENGTHS or hands != math.comb(len(DECK), 5)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
