"""Judges the keys that come between games."""

from ..reader import CHIPS
from . import checks, table
from .checks import observe_after, observe_only, refused, taken
from .memory import Round, hold_to_ceiling
from .ranking import observe_name
from .table import CIRCLES, EMPTY_TABLE, STAKES, unchanged

# Whatever its limits, a unit takes the worked examples' 2 on a circle, and on all ten of them.
_LEAST_LIMITS = 2, 2 * len(STAKES)


def follow_key(script: Round, key: str) -> None:
    """Any key that has not dealt."""
    before, after, (name, _, way) = script.before, script.after, key.partition("_")
    if before.screen == "game_over" and (key in ("DEAL", "CLEAR") or after.screen != "game_over"):
        _new_game(script, key)
        return
    script.credit("deal.on-request")
    if key == "CLEAR":
        _clear(script)
    elif key == "DEAL":
        _refuse_deal(script)
    elif before.screen != "betting":
        _after_a_game(script, key)
    elif key.startswith("HAND"):
        _select(script, int(key[-1]))
    elif name == "CHIP":
        _change_chip(script, up=way == "UP")
    elif name in CIRCLES:
        (_add_chip if way == "UP" else _take_chip)(script, CIRCLES[name])
    else:
        _require_bets_stay(script)
        refused(script, "keys.no-job")
    script.require_after("money.kept", bank=before["bank"] - checks.out_of_the_bank(script, before, after))


def _require_bets_stay(script: Round) -> None:
    script.require_after("bet.stays", **unchanged(script.before, *STAKES))


def _new_game(script: Round, key: str) -> None:
    script.memory.knows_stakes = False
    if key not in ("DEAL", "CLEAR"):
        refused(script, "keys.no-job")
    elif observe_after(script, "game.new", **EMPTY_TABLE, bank=table.OPENING_BANK):
        taken(script, "new_game")


def _clear(script: Round) -> None:
    if observe_after(script, "bet.clear", **EMPTY_TABLE, chip=script.before["chip"]):
        checks.observe_total(script, script.after)
        taken(script, "click")
    else:
        script.memory.knows_stakes = False


def _refuse_deal(script: Round) -> None:
    before = script.before
    if not table.can_deal(before):
        refused(script, "bet.funds" if table.staked(before) else "deal.needs-bet")
    else:
        clause = "deal.hands" if before.screen == "betting" else "deal.again"
        script.depart(clause, "a deal", f"the {script.after.screen} screen")
    script.memory.knows_stakes &= script.after.state == before.state


def _after_a_game(script: Round, key: str) -> None:
    """Another unit may take any key as the start of the next bets."""
    before, after = script.before, script.after
    if after.screen == "betting" or key.startswith(tuple(CIRCLES)):
        script.memory.knows_stakes &= after.state == before.state
    else:
        _require_bets_stay(script)
    if not key.startswith("HAND"):
        refused(script, "keys.no-job")
        return
    paid = f"paid{key[-1]}"
    unseen = {paid: after[paid]} if before[paid] is None else {}
    if observe_only(
        script, "display.review", selected=int(key[-1]), combination=after["combination"], **unseen
    ):
        taken(script, "click")
    observe_name(script, after)


def _select(script: Round, hand: int) -> None:
    script.require_after("bet.position", screen="betting", selected=hand)
    _require_bets_stay(script)
    observe_only(script, "chip.kept", selected=hand)
    taken(script, "click")


def _change_chip(script: Round, *, up: bool) -> None:
    old, new = script.before["chip"], script.after["chip"]
    _require_bets_stay(script)
    place = CHIPS.index(old) + (1 if up else -1)
    if place not in range(len(CHIPS)):
        refused(script, "chip.sizes")
        return
    clause, way = ("chip.increase", "above") if up else ("chip.decrease", "below")
    # The unit may have fewer sizes, and offer none that the bank cannot cover.
    is_beyond_means = CHIPS[place] > script.before["bank"] - table.needed_to_deal(script.before)
    if up and (new > old or not is_beyond_means):
        chip = max(new, CHIPS[place])
        hold_to_ceiling(script, clause, "a chip", (chip,), is_allowed=new > old, least=CHIPS[1:2])
    if new > old or not up:
        script.require_that(
            clause, (new > old) == up and new != old, f"a chip {way} {old}", f"that of {new}", plain=True
        )
    if observe_only(script, "chip.sizes", chip=CHIPS[place]):
        taken(script, "click")


def _add_chip(script: Round, circle: str) -> None:
    before = script.before
    field = f"{circle}{before['selected']}"
    old, new, chip = before[field], script.after[field], before["chip"]
    clause = "bet.increase" if old else f"bet.{circle.replace('_', '-')}"
    # A unit may put on as much of a chip as its limit or the bank allows.
    _require_stake(script, clause, field, new if new in range(old, old + chip) else old + chip)
    cost = 2 if circle == "ante" else 1
    room, spare = table.MAX_ON_A_CIRCLE - old, (before["bank"] - table.needed_to_deal(before)) // cost
    what, total = f"a bet on {circle.replace('_', ' ')}", table.staked(before) - old
    if new > old:
        hold_to_ceiling(script, clause, what, (new, total + new), is_allowed=True, least=_LEAST_LIMITS)
    if chip > min(room, spare):
        refused(script, "bet.limit" if chip > room else "bet.funds")
    elif new == old + chip:
        script.credit(clause)
        _observe_chip_moved(script)
    else:
        too_much = new + 1 if new > old else old + chip
        figures = too_much, total + too_much
        hold_to_ceiling(script, clause, what, figures, is_allowed=False, least=_LEAST_LIMITS)
        script.depart("bet.limit", f"{field} {old + chip}", f"{field} {new}")


def _take_chip(script: Round, circle: str) -> None:
    before = script.before
    field = f"{circle}{before['selected']}"
    old, chip = before[field], before["chip"]
    if not old:
        _require_bets_stay(script)
        refused(script, "keys.no-job")
        return
    clause, left = "bet.reduce" if old > chip else "bet.remove", max(0, old - chip)
    if old < chip and script.after[field] == old and script.alternative("bet.remainder", "refused"):
        left = old
    _require_stake(script, clause, field, left)
    script.credit("bet.remainder" if old < chip else clause)
    if left != old:
        _observe_chip_moved(script)


def _require_stake(script: Round, clause: str, field: str, stake: int) -> None:
    after = script.after
    for name, expected in (unchanged(script.before, "screen", *STAKES) | {field: stake}).items():
        if after[name] != expected:
            script.derail(
                clause,
                f"{name} {expected}",
                f"{name} {after[name]}",
                plain=script.is_plain(name, after[name]),
            )


def _observe_chip_moved(script: Round) -> None:
    observe_after(script, "chip.kept", **unchanged(script.before, "chip", "selected"))
    checks.observe_total(script, script.after)
    taken(script, "chip")
