"""The shuffle test: judges `deck.fair` from the cards that a tally has counted."""

import math
from collections.abc import Callable, Iterator

from segbench.cards.deck import DECK, SUITS
from segbench.cards.draws import (
    EVENTS,
    cards_counted,
    chances_of_a_biased_card,
    chances_of_a_missing_card,
    count_deal,
    seen_and_expected,
)
from segbench.cards.evidence import (
    WEIGHTS,
    Floats,
    evidence,
    evidence_of_absence,
    fair_counts,
    is_likely_above,
    is_likely_below,
)
from segbench.spec.record import Finding, Measurement
from segbench.spec.scoreboard import Scoreboard
from segbench.spec.tally import Tally

__all__ = ["FAIR", "count_deal", "has_enough", "judge_fairness"]

FAIR = "deck.fair"

# One false alarm in a million runs is shared out: 0.4 here, since it sets the length of a run, 0.5 among
# all the other events and weights, and 0.1 in overlap.py.
_ABSENCE_LIMIT = math.log(len(DECK) / 0.4e-6)
_LIMIT = math.log(len(EVENTS) * WEIGHTS / 0.5e-6)
# A run goes on while it has this much evidence, for up to so many times the fewest cards.
_SUSPICIOUS = 6.0
_PATIENCE = 4


def has_enough(tally: Tally) -> bool:
    """Whether a card that is never dealt would have failed by now, and no count looks about to."""
    share = _share_of_enough(tally)
    if not 1 <= share < _PATIENCE:
        return share >= 1
    seen, expected = seen_and_expected(tally)
    return bool(evidence(seen, expected).max() < _SUSPICIOUS or _past_limits(seen, expected).max() >= 0)


def judge_fairness(scoreboard: Scoreboard, t: float, picture: str) -> None:
    """With too few cards it can fail, but not pass. To judge again adds nothing to the false alarms."""
    tally = scoreboard.tally
    if not tally.draws or FAIR not in scoreboard.clauses:
        return
    seen, expected = seen_and_expected(tally)
    past_limits = _past_limits(seen, expected)
    worst, enough = int(past_limits.argmax()), _share_of_enough(tally) >= 1
    if past_limits[worst] >= 0:
        due = f"{EVENTS[worst]} about {expected[worst]:,.1f} times in {cards_counted(tally):,} cards"
        scoreboard.violated(FAIR, Finding(t, due, f"it {seen[worst]:,.0f} times", picture))
    elif enough:
        scoreboard.passed(FAIR)
    if enough:
        for measurement in (
            *_smallest_biases(tally, "card", 1),
            *_smallest_biases(tally, "rank", len(SUITS)),
        ):
            scoreboard.measured(measurement)


def _share_of_enough(tally: Tally) -> float:
    return evidence_of_absence(chances_of_a_missing_card(tally)) / _ABSENCE_LIMIT


def _past_limits(seen: Floats, expected: Floats) -> Floats:
    """By how much the evidence against each event exceeds what fails it."""
    past = evidence(seen, expected) - _LIMIT
    for card in range(len(DECK)):
        if not seen[card]:
            past[card] = evidence_of_absence(expected[card]) - _ABSENCE_LIMIT
    return past


def _smallest_biases(tally: Tally, group: str, cards: int) -> Iterator[Measurement]:
    """By how much the chance of so many cards must be too low, or too high, to be likely to fail."""

    def shows(factor: float) -> bool:
        expected = cards * chances_of_a_biased_card(tally, factor)
        least, greatest = fair_counts(expected, _LIMIT)
        if factor > 1:
            return is_likely_above(factor * expected, greatest)
        # In a run that nearly escapes, the cards came more often than that, and so had fewer chances.
        expected = cards * chances_of_a_biased_card(tally, max(factor, least / expected))
        return is_likely_below(factor * expected, fair_counts(expected, _LIMIT)[0])

    extremes = {"shortfall": 0.0}
    if shows(certain := len(DECK) / cards):  # a few decks that are dealt to the end may be too few
        extremes["excess"] = certain
    for way, extreme in extremes.items():
        percent = math.ceil(1000 * abs(_nearest_to_fair(shows, extreme) - 1)) / 10
        yield Measurement(f"detectable {way} of a {group}", percent, "%", None, None, FAIR)


def _nearest_to_fair(shows: Callable[[float], bool], extreme: float) -> float:
    hidden, shown = 1.0, extreme
    while abs(shown - hidden) > 1e-4:
        middle = (hidden + shown) / 2
        hidden, shown = (hidden, middle) if shows(middle) else (middle, shown)
    return shown
