"""After a shuffle of the whole deck, a game has as many of the last game's cards as chance would give it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from segbench.cards import DECK
from segbench.validation.fairness import LIMIT
from segbench.validation.turns.script import Script

_ENOUGH = 80  # cards expected to come again


@dataclass
class Overlap:
    last_game: frozenset[str] = frozenset()
    seen: int = 0
    expected: float = 0.0
    variance: float = 0.0


Round = Script[Overlap]


def judge_shuffle(script: Round, cards: Sequence[str]) -> None:
    script.dealt(cards, sample=cards)
    overlap, deck = script.memory, len(DECK)
    if any(turn.stacked for turn in script.turns):
        overlap.last_game = frozenset()
        return
    share = len(overlap.last_game) / deck
    overlap.seen += len(overlap.last_game.intersection(cards))
    overlap.expected += len(cards) * share
    overlap.variance += len(cards) * share * (1 - share) * (deck - len(cards)) / (deck - 1)
    overlap.last_game = frozenset(cards)
    if overlap.expected >= _ENOUGH:
        margin = LIMIT * math.sqrt(overlap.variance)
        script.memory = Overlap(overlap.last_game)
        script.require_that(
            "deck.shuffled",
            abs(overlap.seen - overlap.expected) <= margin,
            f"{overlap.expected:.0f} ± {margin:.0f} cards to come again in the next game",
            f"{overlap.seen} of them",
        )
