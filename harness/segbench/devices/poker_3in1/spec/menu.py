"""The main menu."""

from segbench import Script
from segbench.devices.poker_3in1.spec.settlement import require_prompt
from segbench.devices.poker_3in1.spec.table import Memory
from segbench.devices.poker_3in1.spec.terms import GAMES, MENU, NEW_GAME, START, House


def follow_menu(script: Script[Memory], house: House) -> None:
    key, game = script.next_key(NEW_GAME, START), GAMES[script.before["game"]]
    if key == NEW_GAME:
        following = MENU[(MENU.index(game) + 1) % len(MENU)]
        script.require_only("menu.wraps" if game == MENU[-1] else "menu.next", game=following.name)
        script.observe_sound("sound.effects", "select")
        return
    script.require_that("menu.start", script.after.screen != "menu", f"a game of {game.name}")
    script.require_after("menu.start", game=game.name, player=(), dealer=(), board=(), result=None)
    script.observe_sound("menu.music", "start" if script.turn.can_name_sounds else None)
    script.observe("bank.start", "bank", house.starting_bank, script.after["bank"])
    require_prompt(script, game)
    script.memory = Memory(is_first_hand=True)
