"""The rules between rounds: the demo, choosing a game and placing a bet."""

from segbench.devices.ht113ra.spec.blackjack import BlackjackRound
from segbench.devices.ht113ra.spec.money import MAX_BET, NOT_WHILE_BETTING
from segbench.devices.ht113ra.spec.poker import PokerRound
from segbench.devices.ht113ra.spec.script import Ht113raScript
from segbench.devices.ht113ra.spec.turn import GAME_KEYS

OPENING_BANK = 2000
BET_DOWN, BET_UP = "KEY4", "KEY5"


def follow(script: Ht113raScript) -> None:
    """Walks through turns that lead from the demo or the betting screen back to one of them."""
    key = script.next_key()
    if script.before.screen == "demo":
        _in_demo(script, key)
    elif key == "DEAL":
        (PokerRound if script.before.game == "poker" else BlackjackRound)(script).play()
    else:
        _while_betting(script, key)


def _in_demo(script: Ht113raScript, key: str) -> None:
    if key == "GAME":
        _switch_game(script)
    elif key == "DEAL":
        view = script.require_screen("game.start", "betting")
        script.require("game.start", "the game", script.before.game, view.game, flow=True)
        script.require("display.bank", "the readout showing the", "bank", view.figure, flow=True)
        script.require("game.start", "a bank of", OPENING_BANK, view.bank)
        script.require_dark(NOT_WHILE_BETTING, [view])
        script.observe_flashing("display.dollar", "dollar")
        script.cue("start")
        script.permit("speech_money_in", "speech_money_drop")
        script.memory.bank = OPENING_BANK
    else:
        script.require_no_effect(key, "keys.no-job")


def _while_betting(script: Ht113raScript, key: str) -> None:
    turn, table = script.turn, script.memory
    if dealt := next((view for view in turn.views if view.showing and view.cards), None):
        clause = {"GAME": "game.select", BET_DOWN: "bet.show", BET_UP: "bet.show"}.get(
            key, "keys.void-betting"
        )
        script.derail(
            clause if key in GAME_KEYS else "keys.together", "no deal without DEAL", str(dealt), flow=True
        )
    if turn.stacked_bank is not None:
        script.require_screen("game.waits", "betting")
        table.bank = turn.stacked_bank
        if table.bet is None or table.bet > table.bank:
            table.bet = None
        return
    if key == "GAME":
        _switch_game(script)
        if turn.after.figure == "bank" and table.bank is not None:
            script.require("game.keeps-bank", "a bank of", table.bank, turn.after.bank)
    elif key in (BET_DOWN, BET_UP):
        _change_bet(script, key)
    else:
        script.require_no_effect(key, "keys.void-betting")
    script.require_dark(NOT_WHILE_BETTING, [turn.after])
    if turn.after.figure == "bank":
        script.observe_flashing("display.dollar", "dollar")


def _switch_game(script: Ht113raScript) -> None:
    before = script.before
    view = script.require_screen("game.select", before.screen)
    other = "poker" if before.game == "blackjack" else "blackjack"
    script.require("game.select", "the game", other, view.game, flow=True)


def _change_bet(script: Ht113raScript, key: str) -> None:
    before, table = script.before, script.memory
    view = script.require_screen("bet.show", "betting")
    script.require("bet.show", "the readout showing the", "bet", view.figure, flow=True)
    script.require("game.select", "the game", before.game, view.game, flow=True)
    if before.figure != "bet":
        if table.bet is not None:
            blamed = [table.bet_clause, "bet.show"] if table.bet_clause != "bet.staked" else ["bet.show"]
            script.require(blamed, "a bet of", table.bet, view.bet, flow=True)
    elif before.bet is not None and table.bank is not None and before.bet <= table.bank:
        expected, clauses = _stepped(script, before.bet, key, table.bank)
        script.require(clauses, f"after {key} on {before.bet}, a bet of", expected, view.bet)
    script.permit("speech_money_in")
    table.bet, table.bet_clause = view.bet, "bet.staked"


def _stepped(script: Ht113raScript, bet: int, key: str, bank: int) -> tuple[int, list[str]]:
    top = min(MAX_BET, bank)
    if key == BET_UP and bet < top:
        return bet + 1, ["bet.up"]
    if key == BET_DOWN and bet > 1:
        return bet - 1, ["bet.down"]
    wraps = script.other_reading("bet-wraps")
    if key == BET_UP:
        return 1 if wraps else top, ["bet.maximum" if top == MAX_BET else "bet.within-bank"]
    if wraps:
        return top, ["bet.minimum" if top == MAX_BET else "bet.within-bank"]
    return 1, ["bet.minimum"]
