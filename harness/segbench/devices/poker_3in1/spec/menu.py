"""The main menu."""

from segbench import Script, pace

from .settlement import require_prompt
from .table import Memory
from .terms import GAMES, MENU, NEW_GAME, START, House

_LONGEST_BEEP = 0.3


def follow_menu(script: Script[Memory], house: House) -> None:
    key, game = script.next_key(NEW_GAME, START), GAMES[script.before["game"]]
    if key == NEW_GAME:
        following = MENU[(MENU.index(game) + 1) % len(MENU)]
        script.require_only("menu.wraps" if game == MENU[-1] else "menu.next", game=following.name)
        script.observe_sound("sound.effects", "select")
        return
    script.require_that("menu.start", script.after.screen != "menu", f"a game of {game.name}")
    script.require_after("menu.start", game=game.name, player=(), dealer=(), board=(), result=None)
    _observe_music(script)
    script.observe("bank.start", "bank", house.starting_bank, script.after["bank"])
    require_prompt(script, game)
    script.memory = Memory(is_first_hand=True, raise_sizes=script.memory.raise_sizes)


def _observe_music(script: Script[Memory]) -> None:
    """Any tune will do, but not the beep of a key."""
    turn = script.turn
    script.observe_sound("menu.music", None)
    script.observe_sound("sound.effects", "start")
    is_on = turn.muted is False and turn.sound_rests_on != "sound.at-start" and not turn.interrupted
    is_clear = all(each.is_sure for each in turn.sounds)
    if turn.sounds and is_on and is_clear and turn.watched > pace.SLOWEST_RESPONSE:
        last = turn.sounds[-1]
        was_not_muted = last.whole or (
            turn.values("sound_on") == [True] and not turn.flashing_of("speaker")[0]
        )
        if was_not_muted and last.end is not None and last.end - turn.t < _LONGEST_BEEP:
            script.depart("menu.music", "music", "a beep")
