"""What a hand is owed, by the three schedules, and the clauses that say so."""

from collections.abc import Sequence
from dataclasses import dataclass

from segbench.cards import ACE, KING, QUEEN, Strength

from .ranking import qualifies
from .table import Hand

PAIR_PLUS_ODDS = {"straight-flush": 40, "three-of-a-kind": 30, "straight": 6, "flush": 4, "pair": 1}
BONUS_ODDS = {"straight-flush": 5, "three-of-a-kind": 4, "straight": 1}
_HIGH_CARD_ROWS = {ACE: "ace-high", KING: "king-high", QUEEN: "queen-high"}
_BACK_FOR_A_TIE = {"win": 4, "tie": 2, "lose": 0}
REGULAR_ROWS = (*PAIR_PLUS_ODDS, *_HIGH_CARD_ROWS.values())


@dataclass(frozen=True)
class Part:
    """One of the sums that make up a payout, stakes included."""

    name: str
    stake: int
    amount: int
    clauses: Sequence[str]  # those that give the amount
    conditions: Sequence[str] = ()  # those that say that it is paid at all


def result_of(hand: Hand, own: Strength, dealer: Strength | None) -> str:
    if hand.folded:
        return "fold"
    if not hand.ante:
        return "win" if own.name in PAIR_PLUS_ODDS else "lose"
    if dealer is None or not qualifies(dealer) or own > dealer:
        return "win"
    return "lose" if own < dealer else "tie"


def parts_of(hand: Hand, own: Strength, dealer: Strength | None, tie: str = "tie") -> list[Part]:
    """`dealer` is None if his cards were never shown. `tie` is the result that equal hands are given."""
    if hand.folded:
        parts = [Part("ante", hand.ante, 0, ["fold.ante", *["fold.bonus"] * (own.name in BONUS_ODDS)])]
        if hand.pair_plus and own.name in PAIR_PLUS_ODDS:
            parts.append(Part("Pair Plus", hand.pair_plus, 0, ["fold.pair-plus"]))
        return parts
    outdone = dealer is not None and (dealer > own or not qualifies(dealer))
    parts = []
    if hand.pair_plus:
        parts.append(_pair_plus(hand.pair_plus, own, outdone))
    if hand.ante and dealer:
        parts.append(_regular(hand.ante, own, dealer, tie))
        if odds := BONUS_ODDS.get(own.name):
            conditions = ["bonus.any-dealer"] * outdone
            parts.append(Part("bonus", hand.ante, odds * hand.ante, [f"bonus.{own.name}"], conditions))
        elif own.name in PAIR_PLUS_ODDS:
            parts.append(Part("bonus", hand.ante, 0, ["bonus.nothing"]))
        if own.name in PAIR_PLUS_ODDS and not hand.pair_plus:
            parts.append(Part("Pair Plus", 1, 0, ["pair-plus.needs-bet"]))
    return parts


def owed(parts: Sequence[Part]) -> int:
    return sum(part.amount for part in parts)


def _pair_plus(stake: int, own: Strength, outdone: bool) -> Part:
    if own.name not in PAIR_PLUS_ODDS:
        return Part("Pair Plus", stake, 0, ["pair-plus.nothing"])
    amount = stake * (1 + PAIR_PLUS_ODDS[own.name])
    return Part("Pair Plus", stake, amount, [f"pair-plus.{own.name}"], ["pair-plus.any-dealer"] * outdone)


def _regular(ante: int, own: Strength, dealer: Strength, tie: str) -> Part:
    if not qualifies(dealer):
        return Part(
            "ante and Play", ante, 3 * ante, ["ante.unqualified", *["ante.any-hand"] * (own < dealer)]
        )
    if own > dealer:
        row = _HIGH_CARD_ROWS[own.values[0]] if own.name == "high-card" else own.name
        return Part("ante and Play", ante, 4 * ante, ["ante.win", f"regular.{row}"])
    if own == dealer:
        return Part("ante and Play", ante, _BACK_FOR_A_TIE[tie] * ante, ["rank.cards"])
    return Part("ante and Play", ante, 0, ["ante.lose"])


def suspects(parts: Sequence[Part], paid: int) -> list[str]:
    """The glass shows only the sum, so a wrong one tells against each part that could explain it."""
    excess = paid - owed(parts)
    if missing := [part for part in parts if part.amount == -excess]:
        return [clause for part in missing for clause in (*part.clauses, *part.conditions)]
    possible = [part for part in parts if part.amount + excess >= 0] or parts
    at_other_odds = [part for part in possible if excess % part.stake == 0] or possible
    return [clause for part in at_other_odds for clause in part.clauses]


def worked_example(hand: Hand, own: Strength, dealer: Strength) -> tuple[str, int] | None:
    """The clause and the sum, as printed, if this is one of the hands that the rules work through."""
    held = "folded" if hand.folded else own.name
    return {
        (0, 1, "flush", "straight-flush"): ("example.flush", 1 + 4),
        (1, 0, "pair", None): ("example.three", 3),
        (2, 0, "flush", "pair"): ("example.eight", 8),
    }.get((hand.ante, hand.pair_plus, held, dealer.name if qualifies(dealer) else None))
