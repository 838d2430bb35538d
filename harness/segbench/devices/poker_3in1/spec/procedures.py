"""Directed play of the menu and the games, with keys alone. It holds no expected results."""

from collections.abc import Callable, Sequence
from functools import partial

from segbench import Procedure, pace

from .gambler import Gambler, Style
from .holdem import BOARD_BY_ROUND
from .terms import (
    ANTE,
    BET,
    CALL,
    CARIBBEAN,
    CHECK,
    DEAL,
    FOLD,
    HOLDEM,
    LET_IT_RIDE,
    MENU,
    NEW_GAME,
    PULL,
    RAISE,
    RIDE,
    TAKE,
    Game,
)

_HANDS_OF_EACH_STYLE = 6
_MAX_HANDS_TO_GO_BROKE = 1000


def game_procedures(gambler: Gambler) -> list[Procedure]:
    def for_each_game(
        name: str, aims: Sequence[str], run: Callable[[Gambler, Game], None]
    ) -> list[Procedure]:
        return [
            Procedure(
                f"{name} in {game.name}",
                [aim.format(game.group) for aim in aims],
                partial(run, gambler, game),
            )
            for game in MENU
        ]

    return [
        Procedure("the menu", ["menu", "bank.start", "power.restart"], partial(_menu, gambler)),
        *for_each_game("prompts", ["{}.prompt", "display.deal", "game.waits", "menu.return"], _prompts),
        Procedure("betting in holdem", ["holdem", "display"], partial(_holdem_betting, gambler)),
        Procedure("pulling and riding", ["ride", "display"], partial(_pulling, gambler)),
        *for_each_game("the count and TAKE", ["result"], _count),
        *for_each_game("impatient keys", ["keys.held", "keys.busy"], _impatience),
        *(
            Procedure(f"going broke in {game.name}", ["bank"], partial(_go_broke, gambler, game))
            for game in (HOLDEM, CARIBBEAN)
        ),
    ]


def _menu(gambler: Gambler) -> None:
    gambler.change_batteries()
    for _ in MENU * 6:
        gambler.seat.press(NEW_GAME)
    gambler.seat.look()
    gambler.seat.press(BET, DEAL, RAISE, FOLD)
    for game in MENU:
        gambler.start(game)
        gambler.seat.look()


def _prompts(gambler: Gambler, game: Game) -> None:
    """Each prompt is watched, after a fold or two pulls and after a showdown. Then a hand is abandoned."""
    gambler.start(game)
    for style in (lambda: [PULL if game == LET_IT_RIDE else FOLD], gambler.stay_in):
        gambler.seat.look()
        if game != HOLDEM:
            gambler.seat.press(BET)
            gambler.seat.look()
        gambler.deal()
        gambler.seat.look()
        gambler.finish(style)
    gambler.seat.look()
    gambler.reach_choice(game)
    gambler.to_menu()


def _holdem_betting(gambler: Gambler) -> None:
    def fold_at(board: int) -> Sequence[str]:
        return [FOLD] if len(gambler.seat["board"]) >= board else gambler.stay_in()

    styles: list[Style] = [
        gambler.stay_in,
        lambda: [RAISE, CHECK, CALL, FOLD],
        lambda: [CHECK, RAISE, CALL, FOLD],
    ]
    styles *= _HANDS_OF_EACH_STYLE
    styles += [partial(fold_at, board) for board in BOARD_BY_ROUND for _ in ("dealing", "not dealing")]
    gambler.start(HOLDEM)
    for style in styles:
        gambler.sit_at(HOLDEM)
        gambler.play(style)


def _pulling(gambler: Gambler) -> None:
    for choices in ((PULL, PULL), (PULL, RIDE), (RIDE, PULL), (RIDE, RIDE)):
        gambler.reach_choice(LET_IT_RIDE)
        for key in choices:
            gambler.move(key)


def _count(gambler: Gambler, game: Game) -> None:
    """One count is left to run, and one is cut short once it is under way."""
    seat = gambler.seat
    gambler.reach_count(game)
    seat.wait_until(lambda: seat["ready"], pace.LONGEST_ANIMATION)
    gambler.take()
    seat.settle()
    seat.look()
    gambler.reach_count(game)
    bank = seat["bank"]
    seat.wait_until(lambda: seat["bank"] != bank or seat["ready"], pace.LONGEST_ANIMATION)
    seat.begin(TAKE)
    seat.settle()
    seat.look()


def _impatience(gambler: Gambler, game: Game) -> None:
    seat = gambler.seat
    gambler.to_menu()
    seat.keep_down(NEW_GAME)
    gambler.reach_choice(game)
    seat.keep_down(PULL if game == LET_IT_RIDE else gambler.stay_in()[0])
    gambler.finish()
    if game == CARIBBEAN:  # in a pause, where no picture leaves it in doubt when the key came
        gambler.reach_choice(game)
        gambler.move(CALL, until="showdown")
        seat.look(2 * seat.press_seconds)
        seat.tap(BET)
        gambler.settle()
    # The other games take too long to bring a win for every key.
    for key in (BET, DEAL, RAISE, FOLD, NEW_GAME) if game == HOLDEM else (BET,):
        gambler.reach_count(game)
        seat.begin(key)
        gambler.take()
        seat.settle()


def _go_broke(gambler: Gambler, game: Game) -> None:
    """Folds until the bank is too short for a bet, and then tries one."""
    seat = gambler.seat

    def style() -> Sequence[str]:
        return [RAISE, CALL, FOLD] if seat["bank"] < ANTE * (1 if game == HOLDEM else 2) else [FOLD]

    gambler.start(game)
    for _ in range(_MAX_HANDS_TO_GO_BROKE):
        was_last = seat["bank"] < 2 * game.stake
        gambler.play(style)
        if was_last or not gambler.is_at_prompt(game):
            return
