"""Whether the HT113RA deals every card equally often in every position, over many seeds.

Run as `tox -e exhaustive`. Each seed is a new unit given the very same keys, so all the randomness
comes from its clock and its contacts. The same test is then run on a biased shuffle, which it must reject.
"""

import math
import sys
from collections import Counter
from functools import cache, partial

from segbench.cards.deck import DECK
from segbench.device.device import load_device
from segbench.emulation.firmware import assemble_file
from segbench.emulation.mutants import named_faults
from segbench.jobs.mutation.campaign import unit_with
from segbench.validation.runner import clauses_of
from tests.campaigns.worker_options import parser_with_workers, workers_of

SEEDS, BIASED_SEEDS = 5200, 520
POSITIONS = 50  # five poker hands with every card replaced; then the deck is shuffled
# Standard deviations, either way. A fair deal fails one of the 51 tests about one time in 200.
LIMIT = 4.5
BIAS = "low-cards-come-early"


@cache
def _device_and_program(fault):
    device = load_device("ht113ra")
    source, clause_ids = device.firmware_source(), [clause.id for clause in clauses_of(device)]
    return device, named_faults(source, clause_ids, [fault])[0].program if fault else assemble_file(source)[0]


def first_deck(seed, fault=None):
    session = unit_with(*_device_and_program(fault), seed)
    session.press("GAME")
    session.press("START")
    cards = []
    while len(cards) < POSITIONS:
        for _ in ("the deal", "the draw"):
            session.press("DEAL")
            while not (fields := session.fields)["ready"]:
                session.wait_for_picture(1)
            cards += fields["player"]
        if fields["screen"] == "won":
            session.press("TAKE")
    return cards


def deviation(counts):
    """Chi-square against equal counts, in standard deviations; apart from the spec's own test on purpose."""
    expected, freedom = sum(counts) / len(counts), len(counts) - 1
    chi_square = sum((count - expected) ** 2 / expected for count in counts)
    return (chi_square - freedom) / math.sqrt(2 * freedom)


def deviations(decks):
    """Of each position from uniform, and of all the positions together."""
    counts = [Counter(cards) for cards in zip(*decks, strict=True)]
    each = [deviation([count[card] for card in DECK]) for count in counts]
    return each, sum(each) / math.sqrt(len(each))


def is_uniform(decks):
    each, together = deviations(decks)
    worst = max(each, key=abs)
    print(
        f"  {len(decks):,} seeds: worst position {worst:+.2f}, all together {together:+.2f} (limit {LIMIT})"
    )
    return max(abs(worst), abs(together)) < LIMIT and all(len(set(deck)) == len(deck) for deck in decks)


def main():
    with workers_of(parser_with_workers(__doc__).parse_args()) as workers:
        print("The shipped ROM:")
        fair = is_uniform(list(workers.map(first_deck, range(SEEDS))))
        print("A ROM that favours low cards:")
        caught = not is_uniform(list(workers.map(partial(first_deck, fault=BIAS), range(BIASED_SEEDS))))
    print(f"The deal is {'' if fair else 'NOT '}uniform, and the bias was {'' if caught else 'NOT '}caught.")
    return int(not (fair and caught))


if __name__ == "__main__":
    sys.exit(main())
