"""Whether the HT113RA deals every card equally often in every position, over many seeds.

Run as `tox -e exhaustive`. Each seed is a new unit given the very same keys, so all the randomness
comes from its clock and its contacts. The same test is then run on a biased shuffle, which it must reject.
"""

import math
import sys
from collections import Counter

from segbench.cards import DECK
from segbench.device import load_device
from segbench.emulation.target import EmulatorOptions
from segbench.session import Session
from segbench.validation.mutation.campaign import rom_file
from segbench.validation.mutation.mutants import named_faults
from segbench.validation.runner import clauses_of

SEEDS, BIASED_SEEDS = 5200, 520
POSITIONS = 50  # five poker hands with every card replaced; then the deck is shuffled
# Standard deviations, either way. A fair deal fails one of the 51 tests about one time in 200.
LIMIT = 4.5


def first_deck(device, seed, rom=None):
    session = Session.emulated(device, EmulatorOptions(rom, seed))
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


def biased_decks(device, seeds):
    clause_ids = [clause.id for clause in clauses_of(device)]
    (biased,) = named_faults(device.firmware_source(), clause_ids, ["low-cards-come-early"])
    with rom_file(biased.program) as rom:
        return [first_deck(device, seed, rom) for seed in range(seeds)]


def main():
    device = load_device("ht113ra")
    print("The shipped ROM:")
    fair = is_uniform([first_deck(device, seed) for seed in range(SEEDS)])
    print("A ROM that favours low cards:")
    caught = not is_uniform(biased_decks(device, BIASED_SEEDS))
    print(f"The deal is {'' if fair else 'NOT '}uniform, and the bias was {'' if caught else 'NOT '}caught.")
    return int(not (fair and caught))


if __name__ == "__main__":
    sys.exit(main())
