"""Judges a game from the deal to the last choice."""

from dataclasses import replace

from segbench import shown
from segbench.cards import COVERED, DECK, THREE_CARDS, three_card_strength
from segbench.devices.three_card_poker.reader import HANDS
from segbench.devices.three_card_poker.spec import betting, table
from segbench.devices.three_card_poker.spec.settlement import observe_name, settle
from segbench.devices.three_card_poker.spec.table import STAKES, Hand, Round, unchanged

# One hand a deal, since the hands of a deal share a deck and so are not independent.
_FIRST_HAND = replace(THREE_CARDS, title="The first hand of each deal")


def follow_deal(script: Round) -> None:
    before = script.before
    if not table.can_deal(before):
        betting.refused(script, "bet.funds" if table.needed_to_deal(before) else "deal.needs-bet")
        return
    hands = _dealt_hands(script)
    script.count_hand(_FIRST_HAND, three_card_strength(hands[min(hands)].cards).name)
    betting.taken(script, "deal")
    bank = before["bank"] - sum(hand.ante + hand.pair_plus for hand in hands.values())
    undecided = [number for number, hand in hands.items() if hand.ante]
    while undecided:
        number = _offered_hand(script, undecided, bank)
        undecided.remove(number)
        observe_name(script, hands[number], script.after)
        hands[number] = _choose(script, hands[number])
        bank -= 0 if hands[number].folded else hands[number].ante
        _require_table_stays(script, hands)
    if script.after.screen == "deciding":
        clause = "choice.offered" if script.after[f"ante{script.after['selected']}"] else "choice.pair-plus"
        script.derail(clause, "no more choices", f"a choice for hand {script.after['selected']}")
    if not all(hand.ante for hand in hands.values()):
        script.credit("choice.pair-plus")
    settle(script, list(hands.values()), bank)


def _dealt_hands(script: Round) -> dict[int, Hand]:
    before, after = script.before, script.after
    again = ["deal.again"] * (before.screen == "result")
    edge = ["bet.funds"] * (table.needed_to_deal(before) == before["bank"])
    dealt = script.turn.moved and after.screen != "betting"
    script.require_that(["deal.hands", *again, *edge], dealt, "a deal", f"the {after.screen} screen")
    script.require_after(["deal.stays", *again], **unchanged(before, *STAKES))
    hands = {}
    for number in HANDS:
        hand = Hand(number, after[f"hand{number}"], before[f"ante{number}"], before[f"pair_plus{number}"])
        count = 3 if hand.ante or hand.pair_plus else 0
        right = len(hand.cards) == count and all(card in DECK for card in hand.cards)
        script.require_that("deal.hands", right, f"{count} cards for hand {number}", shown(hand.cards))
        if count:
            hands[number] = hand
    script.require("deal.dealer", "cards for the dealer:", 3, len(after["dealer"]))
    return hands


def _offered_hand(script: Round, undecided: list[int], bank: int) -> int:
    view = script.after
    number: int = view["selected"]
    if view.screen == "deciding" and not view[f"ante{number}"] and view[f"pair_plus{number}"]:
        script.derail("choice.pair-plus", f"no choice for hand {number}", "a choice")
    offered = view.screen == "deciding" and number in undecided
    seen = f"the {view.screen} screen, at hand {number}"
    script.require_that(
        "choice.offered", offered, f"a choice for one of hands {shown(tuple(undecided))}", seen
    )
    if len(undecided) > 1:
        script.observe("choice.order", "a choice for hand", undecided[0], number)
    script.observe("deal.covered", "the dealer's cards", (COVERED,) * 3, view["dealer"])
    script.require_after("money.stakes", bank=bank)
    betting.observe_total(script)
    return number


def _choose(script: Round, hand: Hand) -> Hand:
    while (key := script.next_key()) not in ("PLAY", "FOLD"):
        betting.refused(script, "keys.no-job")
    folded = key == "FOLD"
    clause = "choice.fold" if folded else "choice.play"
    play_bets = unchanged(script.before, *table.PLAY_BETS)
    play_bets[f"play{hand.number}"] = 0 if folded else hand.ante
    script.require_after(clause, **play_bets)
    marked = script.after[f"result{hand.number}"] == "fold"
    script.require(clause, f"hand {hand.number} folded:", folded, marked)
    betting.taken(script, "fold" if folded else "chip")
    return replace(hand, folded=folded)


def _require_table_stays(script: Round, hands: dict[int, Hand]) -> None:
    cards = {f"hand{number}": hands[number].cards if number in hands else () for number in HANDS}
    script.require_after("deal.stays", **cards, **unchanged(script.before, *STAKES))
