"""Judges the end of a game. Each figure is checked against those before it, so a fault is blamed once."""

from collections.abc import Sequence

from segbench import View, shown
from segbench.cards import COVERED, Strength, three_card_strength
from segbench.devices.three_card_poker.reader import HANDS
from segbench.devices.three_card_poker.spec import betting, payouts
from segbench.devices.three_card_poker.spec.table import LARGEST_BANK, Hand, Round


def settle(script: Round, hands: Sequence[Hand], bank: int) -> None:
    """`bank` is what the stakes have left."""
    after = script.after
    dealer = _dealers_hand(script, hands)
    for view in script.turn.on("paying"):
        for hand in hands:
            if hand.number == view["selected"]:
                observe_name(script, hand, view)
    for hand in hands:
        _judge_result(script, hand, dealer)
        _judge_payout(script, hand, dealer)
    if len(hands) == len(HANDS):
        script.credit("game.five-hands")
    paid = sum(after[f"paid{hand.number}"] or 0 for hand in hands)
    capped = bank + paid > LARGEST_BANK
    script.observe(
        "money.cap" if capped else "money.payout", "bank", min(bank + paid, LARGEST_BANK), after["bank"]
    )
    script.observe("display.total-paid", "TOTAL PAID", paid, after["win"])
    betting.observe_total(script)
    if after["bank"] and after.screen != "game_over":
        script.observe_sound("sound.result", "win" if paid >= (after["bet"] or 0) else "lose")
    else:
        script.observe("game.over", "the screen", "result" if after["bank"] else "game_over", after.screen)
        script.observe_sound("sound.result", "game_over")
    _count_money(script, hands)
    cards = [card for hand in hands for card in hand.cards]
    _judge_shuffle(script, [*cards, *after["dealer"]] if dealer else cards)


def _judge_shuffle(script: Round, cards: Sequence[str]) -> None:
    script.dealt(cards, sample=cards)
    if script.is_stacked:
        script.memory.skip()
    elif comparison := script.memory.count(cards):
        script.require_that("deck.shuffled", *comparison)


def _count_money(script: Round, hands: Sequence[Hand]) -> None:
    """The glass has one sum a hand. Of a hand with both bets, what Pair Plus is not owed is the ante's."""
    after = script.after
    on_pair_plus = on_ante = 0
    for hand in hands:
        paid = after[f"paid{hand.number}"] or 0
        share = min(paid, payouts.owed_on_pair_plus(hand)) if hand.ante else paid
        on_pair_plus += share
        on_ante += paid - share
    if staked := sum(hand.pair_plus for hand in hands):
        script.count_money("Pair Plus", staked, on_pair_plus)
    if staked := sum(hand.ante + after[f"play{hand.number}"] for hand in hands):
        script.count_money("Ante and Play", staked, on_ante)


def observe_name(script: Round, hand: Hand, view: View) -> None:
    own = three_card_strength(hand.cards)
    clause = "rank.low-straight" if payouts.is_low_straight(own) else "rank.names"
    if view["combination"] == own.name.replace("-", "_"):
        script.credit(clause)
    else:
        script.depart(clause, f"{shown(hand.cards)} to be named {own.name}", shown(view["combination"]), view)


def _dealers_hand(script: Round, hands: Sequence[Hand]) -> Strength | None:
    cards = script.after["dealer"]
    script.require("deal.dealer", "cards for the dealer:", 3, len(cards))
    if COVERED in cards:
        if any(hand.ante and not hand.folded for hand in hands):
            script.derail("deal.dealer", "the dealer's cards to compare with", shown(cards))
        script.depart("deal.covered", "the dealer's cards turned up", shown(cards))
        return None
    dealer = three_card_strength(cards)
    qualifies = payouts.qualifies(dealer)
    clause = "dealer.qualifies" if qualifies else "dealer.too-low"
    script.observe(clause, f"{shown(cards)} qualifies:", qualifies, script.after["qualifies"])
    return dealer


def _judge_result(script: Round, hand: Hand, dealer: Strength | None) -> None:
    own = three_card_strength(hand.cards)
    clauses = ["display.result"]
    if hand.folded:
        result = "fold"
    elif not hand.ante:
        result = "win" if own.name in payouts.PAIR_PLUS_ODDS else "lose"
    elif dealer is None or not payouts.qualifies(dealer):
        result = "win"
    else:
        result = "win" if own > dealer else "lose" if own < dealer else "tie"
        deciding = "rank.cards" if own.name == dealer.name else "rank.combinations"
        clauses = ["ante.tie" if own == dealer else deciding]
    clauses += _low_straight(hand, dealer)
    script.observe(clauses, f"{_described(script, hand)}:", result, script.after[f"result{hand.number}"])


def _judge_payout(script: Round, hand: Hand, dealer: Strength | None) -> None:
    parts, paid = payouts.parts_of(hand, dealer), script.after[f"paid{hand.number}"]
    owed, assumed = sum(part.amount for part in parts), _low_straight(hand, dealer)
    if dealer and (example := payouts.worked_example(hand, dealer)):
        script.observe(example[0], f"{_described(script, hand)} pays", example[1], paid)
    kind = "together" if hand.ante and hand.pair_plus else "ante-alone" if hand.ante else "pair-plus-alone"
    if paid == owed:
        script.credit([clause for part in parts for clause in (*part.clauses, *part.conditions)] + assumed)
        if sum(part.amount > 0 for part in parts) >= (2 if kind == "together" else 1):
            script.credit(f"game.{kind}")
        return
    blamed = payouts.suspects(parts, paid or 0)
    if assumed or "ante.tie" in blamed:
        blamed = assumed or ["ante.tie"]
    elif paid is None or (kind == "together" and not hand.folded):
        blamed.append(f"game.{kind}")
    sums = " + ".join(f"{part.amount} {part.name}" for part in parts if part.amount)
    due = f"{owed} ({sums})" if sums else str(owed)
    for clause in blamed:
        script.depart(clause, f"{due} for {_described(script, hand)}", shown(paid))


def _low_straight(hand: Hand, dealer: Strength | None) -> list[str]:
    """The assumption, if the outcome rests on it."""
    held = [three_card_strength(hand.cards), *([dealer] if dealer and hand.ante else [])]
    return ["rank.low-straight"] * (not hand.folded and any(map(payouts.is_low_straight, held)))


def _described(script: Round, hand: Hand) -> str:
    bets = f"ante {hand.ante}, Pair Plus {hand.pair_plus}" + (", folded" if hand.folded else "")
    return f"hand {hand.number} ({bets}) with {shown(hand.cards)} against {shown(script.after['dealer'])}"
