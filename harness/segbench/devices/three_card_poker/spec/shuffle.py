"""Judges that each game's cards come from one whole deck, newly shuffled."""

import math
from collections.abc import Sequence
from dataclasses import replace

from segbench import shown
from segbench.cards import DECK

from .memory import Round

# The rival to a fair unit deals on from the last game's deck in this share of its games.
_SHARE_DEALT_ON = 1 / 8
# A fair unit's odds come to one a deal on average, so it has this against it in each.
_ODDS_TO_FAIL = 1e15
_DEALS_TO_SHOW_NO_BURNING = 6


def judge_cards(script: Round, players: Sequence[str], dealers: Sequence[str]) -> None:
    cards, memory = [*players, *dealers], script.memory
    script.dealt(cards, sample=cards)
    memory.overlap = overlap = replace(memory.overlap)
    if script.is_stacked:
        overlap.skip()
        if len(set(cards)) < len(cards):  # a stacked card has met its double, and such hands have no rank
            script.end_round()
        if dealers:
            _judge_as_drawn(script, cards)
        return
    _judge_dealing_on(script, overlap.last_deal, cards)
    if comparison := overlap.count(cards):
        script.require_that("deck.shuffled", *comparison)


def _judge_dealing_on(script: Round, last: frozenset[str], cards: Sequence[str]) -> None:
    """Finds a shuffle that is left out only now and then, which would hardly move the count of repeats."""
    memory, count = script.memory, len(cards)
    chance = math.comb(len(DECK) - len(last), count) / math.comb(len(DECK), count)
    ratio = 1 - _SHARE_DEALT_ON + _SHARE_DEALT_ON * last.isdisjoint(cards) / chance
    memory.odds_of_dealing_on = (1 + memory.odds_of_dealing_on) * ratio
    if memory.odds_of_dealing_on > _ODDS_TO_FAIL:
        script.derail("deck.shuffled", "some cards to come again in most deals", "too many deals with none")


def _judge_as_drawn(script: Round, cards: Sequence[str]) -> None:
    """A unit may burn cards, but then it does so in every game."""
    memory, drawn = script.memory, [card for turn in script.turns for card in turn.stacked]
    if len(drawn) < len(cards):
        return
    passed_over = tuple(card for card in drawn[: len(cards)] if card not in cards)
    if not passed_over:
        script.credit("deck.as-drawn")
    else:
        report = script.depart if memory.deals_as_drawn >= _DEALS_TO_SHOW_NO_BURNING else script.note
        report("deck.as-drawn", "each card that is drawn to be dealt", f"{shown(passed_over)} passed over")
    memory.deals_as_drawn = 0 if passed_over else memory.deals_as_drawn + 1
