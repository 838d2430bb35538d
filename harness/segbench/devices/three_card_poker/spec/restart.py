"""Judges new batteries, and RESET, which stands for the rules' malfunction."""

from segbench import BATTERIES, View
from segbench.devices.three_card_poker.reader import HANDS
from segbench.devices.three_card_poker.spec.table import EMPTY_TABLE, OPENING_BANK, Round


def follow_restart(script: Round) -> None:
    before = script.before
    if script.turn.key == BATTERIES:
        script.require_after("game.start", **EMPTY_TABLE, bank=OPENING_BANK, chip=1)
    elif before.screen in ("betting", "result", "game_over"):
        script.require_after("void.between", **EMPTY_TABLE, bank=before["bank"] or OPENING_BANK, chip=1)
    elif before.screen == "deciding" or (before.screen == "paying" and not _is_nearly_paid(before)):
        script.require_after("void.plays", **{f"hand{hand}": () for hand in HANDS}, screen="betting")
        at_deal, bank = before["bank"] + (before["bet"] or 0), script.after["bank"]
        # A unit that forgets the game altogether has paid nothing either.
        unpaid = bank is not None and (bank <= at_deal or bank == OPENING_BANK)
        script.require_that("void.pays", unpaid, f"a bank of {at_deal} at most", f"bank {bank}")
        script.observe("void.refund", "bank", at_deal, bank)


def _is_nearly_paid(view: View) -> bool:
    """The glass lags, so the game may be over although it still shows the last hand being paid."""
    return not any(view[f"hand{hand}"] for hand in HANDS if hand > view["selected"])
