"""The end of a hand: the money, the result, the count into the bank, and the next prompt."""

from collections.abc import Sequence
from itertools import pairwise

from segbench import Script
from segbench.devices.poker_3in1.spec.table import Memory, Poker3in1Table
from segbench.devices.poker_3in1.spec.terms import ANTE, DEALER, PLAYER, TAKE, TIE, Game

_RESULTS = {
    PLAYER: ("result.player-win", "player_wins"),
    DEALER: ("result.dealer-win", "dealer_wins"),
    TIE: ("result.tie", "tie"),
}


def paid_out(table: Poker3in1Table) -> int:
    """What the unit did add to the bank."""
    banks = [view["bank"] for view in table.views if view["bank"] is not None]
    return int(banks[-1]) - table.bank if banks else 0


def settle(
    table: Poker3in1Table, clauses: Sequence[str], winner: str, due: int, shown_by: str | None = None
) -> None:
    """`due` is all that comes back. `shown_by` is the clause about the result's legend, if not the usual."""
    script, bank = table.script, min(table.bank + due, table.house.largest_bank)
    capped = bank < table.bank + due
    if bank < table.game.stake and script.turn.busy_presses:
        script.give_up()  # one of them may have met the menu, and started another game
    if script.after.screen == "turn":
        script.derail(clauses, "the end of the hand")
    paid = paid_out(table)
    if table.bank + paid == bank or not script.turn.ambiguous:  # a doubtful key may explain a surprise
        script.count_money(table.game.title, table.staked, paid)
    script.require([*clauses, "bank.cap"] if capped else clauses, "bank", bank, table.bank + paid)

    legend, effect = _RESULTS[winner]
    results = frozenset(view["result"] for view in table.views if view["result"])
    script.require(shown_by or legend, "result", frozenset({winner}), results)
    table.sounds(effect)
    if due and not capped:
        _follow_count(table, bank, assumed=[legend] if winner == TIE else [])

    # A maker might as well end a game whose bank could not see a hand through.
    if bank < table.game.stake or (script.after.screen == "menu" and bank < 4 * ANTE):
        script.require("bank.game-over", "game over:", bank < table.game.stake, script.after.screen == "menu")
        script.observe("bank.game-over", "GAME OVER shown:", True, bool(script.turn.on("game_over")))
        table.sounds("game_over")
    else:
        require_prompt(script, table.game)


def require_prompt(script: Script[Memory], game: Game) -> None:
    clause = f"{game.group}.prompt"
    if (script.after.screen, script.after["game"], script.after["pot"]) != (game.prompt, game.name, 0):
        script.derail(clause, f"the {game.prompt} screen of {game.name}, with an empty pot")
    script.observe_flashing(clause, game.prompt)


def _follow_count(table: Poker3in1Table, final_bank: int, assumed: Sequence[str]) -> None:
    """The steps of the bank. `CountWatch` has the pot, and a TAKE that does nothing."""
    script, views = table.script, table.views[len(table.undecided) :]
    views = [view for view in views if view["bank"] is not None]
    takes = [press for press in script.turn.busy_presses if TAKE in press.keys]
    banks = [table.bank, *(view["bank"] for view in views)]
    for view, (old, new) in zip(views, pairwise(banks), strict=True):
        if new in (old, old + 1):
            continue
        if not any(press.t < view.t for press in takes):
            script.derail(["result.counts", *assumed], f"bank {old + 1}", f"bank {new}", view)
        if new != final_bank:
            script.derail(["result.take", *assumed], f"bank {final_bank}", f"bank {new}", view)
        script.credit("result.take")
    if not takes:
        script.credit("result.counts")
