"""Judges the keys that come between games."""

from segbench.devices.three_card_poker.reader import CHIPS
from segbench.devices.three_card_poker.spec import table
from segbench.devices.three_card_poker.spec.table import CIRCLES, EMPTY_TABLE, STAKES, Round, unchanged


def follow_key(script: Round, key: str) -> None:
    """Any key but a DEAL that may deal."""
    screen, (name, _, way) = script.before.screen, key.partition("_")
    if screen == "game_over" and key in ("DEAL", "CLEAR"):
        script.require_after("game.new", **EMPTY_TABLE, bank=table.OPENING_BANK)
        taken(script, "new_game")
    elif key == "CLEAR":
        script.require_after("bet.clear", **EMPTY_TABLE, **unchanged(script.before, "bank", "chip"))
        observe_total(script)
        taken(script, "click")
    elif key.startswith("HAND"):
        _select(script, int(key[-1]))
    elif screen == "betting" and name == "CHIP":
        _change_chip(script, up=way == "UP")
    elif screen == "betting" and name in CIRCLES and way == "UP":
        _add_chip(script, CIRCLES[name])
    elif screen == "betting" and name in CIRCLES:
        _take_chip(script, CIRCLES[name])
    else:
        refused(script, "keys.no-job")


def taken(script: Round, effect: str) -> None:
    script.observe_sound("sound.keys", effect)
    script.observe_sound("sound.refused", "refused", expected=False)


def refused(script: Round, clause: str) -> None:
    script.require_only(clause)
    script.observe_sound("sound.refused", "refused")


def observe_total(script: Round) -> None:
    script.observe("display.total-bet", "TOTAL BET", table.staked(script.after), script.after["bet"] or 0)


def _select(script: Round, hand: int) -> None:
    before = script.before
    if before.screen == "betting":
        script.require_only("bet.position", selected=hand)
    else:
        combination, paid = script.after["combination"], f"paid{hand}"
        unseen = {paid: script.after[paid]} if before[paid] is None else {}
        script.require_only("display.review", selected=hand, combination=combination, **unseen)
    taken(script, "click")


def _change_chip(script: Round, *, up: bool) -> None:
    old, new = script.before["chip"], script.after["chip"]
    place = CHIPS.index(old) + (1 if up else -1)
    if place not in range(len(CHIPS)):
        refused(script, "chip.sizes")
        return
    clause, way = ("chip.increase", "above") if up else ("chip.decrease", "below")
    script.require_that(clause, new > old if up else new < old, f"a chip {way} {old}", f"the chip of {new}")
    script.require_only(clause, chip=new)
    script.observe("chip.sizes", "the chip of", CHIPS[place], new)
    taken(script, "click")


def _add_chip(script: Round, circle: str) -> None:
    before = script.before
    old, chip = before[f"{circle}{before['selected']}"], before["chip"]
    spare = before["bank"] - table.needed_to_deal(before) - chip * (2 if circle == "ante" else 1)
    if old + chip > table.MAX_ON_A_CIRCLE:
        refused(script, "bet.limit")
    elif spare < 0:
        refused(script, "bet.funds")
    else:
        # At the very edge of a limit of ours, a refusal says only that the unit's limit is another.
        edges = ["bet.limit"] * (old + chip == table.MAX_ON_A_CIRCLE) + ["bet.funds"] * (spare == 0)
        clause = "bet.increase" if old else f"bet.{circle.replace('_', '-')}"
        _require_stake(script, [clause, *edges], circle, old + chip)


def _take_chip(script: Round, circle: str) -> None:
    before = script.before
    old, chip = before[f"{circle}{before['selected']}"], before["chip"]
    if old:
        clause = "bet.reduce" if old > chip else "bet.remove" if old == chip else "bet.remainder"
        _require_stake(script, [clause], circle, max(0, old - chip))
    else:
        refused(script, "keys.no-job")


def _require_stake(script: Round, clauses: list[str], circle: str, stake: int) -> None:
    before = script.before
    expected = unchanged(before, "screen", "bank", "chip", "selected", *STAKES)
    script.require_after(clauses, **expected | {f"{circle}{before['selected']}": stake})
    observe_total(script)
    taken(script, "chip")
