"""When each of Black Jack's three side bets is on offer."""

from collections.abc import Sequence
from typing import NamedTuple

from segbench.cards.blackjack import POINTS, is_natural, total
from segbench.devices.ht113ra.spec.hands import ACE, RANK
from segbench.devices.ht113ra.spec.money import Purse
from segbench.devices.ht113ra.spec.script import Ht113raScript
from segbench.turns.turn import SLOWEST_FLASH_PHASE

SIDE_BET_KEYS = {"KEY1": "insurance", "KEY2": "split", "KEY3": "double"}


class Offer(NamedTuple):
    made: bool
    clause: str
    telling: bool = True  # False where the cards give no reason to offer it, which proves little


def offers_on(
    script: Ht113raScript, purse: Purse, cards: Sequence[str], up_card: str, *, insured: bool, split: bool
) -> dict[str, Offer]:
    def offer(name: str, suits_cards: bool, price: int, after_split: Offer) -> Offer:
        if len(cards) != 2 or not suits_cards:
            return Offer(False, f"{name}.offer", telling=False)
        if insured:
            return Offer(False, "side-bet.only-one", telling=name != "insurance")
        if split and not after_split.made:
            return after_split
        if price > purse.bank:
            return Offer(False, "side-bet.funds")
        return after_split if split else Offer(True, f"{name}.offer")

    no_insurance = Offer(False, "insurance.offer", telling=False)
    offers = {
        "insurance": offer("insurance", RANK[up_card] == ACE, (purse.bet + 1) // 2, no_insurance),
        "split": offer("split", POINTS[cards[0]] == POINTS[cards[1]], purse.bet, Offer(False, "split.once")),
        "double": offer("double", total(cards) == 11, purse.bet, Offer(True, "split.double")),
    }
    mixed_tens = offers["split"].made and RANK[cards[0]] != RANK[cards[1]]
    if mixed_tens and script.other_reading("split-equal-ranks"):
        offers["split"] = Offer(False, "split.offer", telling=False)
    if is_natural(cards):  # the ace could be taken as 1, for a total of 11
        offers["double"] = Offer(False, "split.aces" if split else "insurance.natural")
    return offers


def check_offers(script: Ht113raScript, offers: dict[str, Offer]) -> None:
    turn = script.turn
    for name, offer in offers.items():
        seen = name in turn.latest.offers
        if offer.made and not seen and turn.watched < SLOWEST_FLASH_PHASE:
            continue  # its legend may have been in a dark phase all along
        if offer.telling or seen:
            script.require(offer.clause, f"{name} on offer:", offer.made, seen)
        if offer.made:
            script.observe_flashing("display.offers", name)
