"""When each of Black Jack's three side bets is on offer."""

from collections.abc import Sequence
from typing import NamedTuple

from segbench import pace
from segbench.cards import POINTS, is_natural, total

from .checks import Round, require
from .hands import ACE, RANK
from .money import Purse

SIDE_BET_KEYS = {"KEY1": "insurance", "KEY2": "split", "KEY3": "double"}


class Offer(NamedTuple):
    made: bool
    clause: str
    telling: bool = True  # False where the cards give no reason to offer it, which proves little


def offers_on(
    script: Round, purse: Purse, cards: Sequence[str], up_card: str, *, insured: bool, split: bool
) -> dict[str, Offer]:
    def offer(name: str, suits_cards: bool, price: int) -> Offer:
        if len(cards) != 2 or not suits_cards:
            return Offer(False, f"{name}.offer", telling=False)
        if insured:
            return Offer(False, "side-bet.only-one", telling=name != "insurance")
        if price > purse.bank:
            return Offer(False, "side-bet.funds", telling=not split or name == "double")
        return Offer(_is_made(script, name, cards, split=split), f"{name}.offer", telling=not split)

    may_be_11 = total(cards) == 11 or (is_natural(cards) and _natural_may_double(script, split=split))
    return {
        "insurance": offer("insurance", RANK[up_card] == ACE and not split, (purse.bet + 1) // 2),
        "split": offer("split", POINTS[cards[0]] == POINTS[cards[1]], purse.bet),
        "double": offer("double", may_be_11, purse.bet),
    }


def _natural_may_double(script: Round, *, split: bool) -> bool:
    """The ace could be taken as 1, for a total of 11."""
    return script.alternative("split.aces" if split else "insurance.natural", "double")


def _is_made(script: Round, name: str, cards: Sequence[str], *, split: bool) -> bool:
    """For an offer that the cards and the bank allow."""
    if name == "insurance":
        return not (is_natural(cards) and script.alternative("insurance.natural", "no_insurance"))
    if name == "double":
        return not (split and script.alternative("split.double", "refused"))
    if split and not script.alternative("split.once", "again"):
        return False
    return RANK[cards[0]] == RANK[cards[1]] or not script.other_reading("split-equal-ranks")


def check_offers(script: Round, offers: dict[str, Offer]) -> None:
    turn = script.turn
    for name, offer in offers.items():
        seen = name in (turn.latest["offers"] or ())
        if offer.made and not seen and turn.watched < pace.LATEST_FLASH_PHASE:
            if turn.watched > pace.SLOWEST_FLASH_PHASE:  # or else its legend may just be in a dark phase
                script.note(offer.clause, f"{name} on offer by now", "its legend dark")
            continue
        if offer.telling or seen or offer.made:
            require(script, offer.clause, f"{name} on offer:", offer.made, seen)
        if offer.made:
            script.observe_flashing("display.offers", name)
