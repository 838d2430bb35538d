"""Picks a game and a way of playing it: to suit what is not yet exercised, or at random."""

from collections.abc import Sequence

from .clauses import NO_QUALIFY_PAYS_150
from .gambler import Gambler
from .speaker import SpeakerWatch
from .terms import (
    CARIBBEAN,
    DEAL,
    FOLD,
    GAME_KEYS,
    GAMES,
    HOLDEM,
    LET_IT_RIDE,
    MENU,
    PULL,
    RAISE,
    RIDE,
    SOUND,
    Game,
)

_NEED_RAISES = frozenset(
    f"holdem.{name}" for name in ("raise", "reraise", "raise-limit", "computer-calls", "computer-folds")
)
_NEED_WRONG_KEYS = frozenset({"holdem.no-check", "keys.no-job", "keys.refused"})
_LONGEST_COUNT_WATCHED = 300


def play_towards(gambler: Gambler, wanted: frozenset[str]) -> None:
    if not wanted:
        _play_at_random(gambler)
        return
    seat = gambler.seat
    games = [game for game in MENU if _serves(game, wanted)] or MENU
    game = next((each for each in games if each.name == seat["game"]), seat.random.choice(games))
    gambler.sit_at(game)
    if f"{game.group}.ante-first" in wanted:
        seat.press(DEAL)

    def style() -> Sequence[str]:
        keys = list(gambler.stay_in())
        if game == HOLDEM and not wanted.isdisjoint(_NEED_RAISES):
            keys.insert(0, RAISE)
        if game == LET_IT_RIDE and "ride.each-bet" in wanted:
            keys.insert(0, seat.random.choice([PULL, RIDE]))
        if not wanted.isdisjoint(_NEED_WRONG_KEYS):
            keys.insert(0, seat.random.choice([key for key in GAME_KEYS if key != FOLD]))
        return keys

    gambler.play(style)


def _serves(game: Game, wanted: frozenset[str]) -> bool:
    if game == CARIBBEAN and not wanted.isdisjoint({NO_QUALIFY_PAYS_150, "deck.fair"}):
        return True
    if game == HOLDEM and "result.tie" in wanted:
        return True
    return any(name.startswith(f"{game.group}.") for name in wanted)


def _play_at_random(gambler: Gambler) -> None:
    """Mostly sensible moves, with some of everything else; the bank may run out."""
    seat, random = gambler.seat, gambler.seat.random
    gambler.awake()
    game = GAMES[seat["game"]]
    if seat.screen == "menu":
        game = random.choice(MENU)
    elif random.random() < 0.05:
        game = MENU[MENU.index(game) - 1]  # in turn, so that a short run has all three
    gambler.sit_at(game, least_bank=0)

    def style() -> Sequence[str]:
        whims = [(SOUND, 0.01), (random.choice(GAME_KEYS), 0.1), (FOLD, 0.05), (RAISE, 0.3)]
        keys = [key for key, chance in whims if random.random() < chance]
        return [*keys, *gambler.stay_in()]

    began = seat.unit.time
    gambler.play(style, until="counting")
    if seat.screen == "counting" and (seat["pot"] > _LONGEST_COUNT_WATCHED or random.random() < 0.95):
        seat.look(random.uniform(0.01, 1.5))
        gambler.take()
    seat.settle()
    if random.random() < 0.02:
        seat.look()
    if seat.watch(SpeakerWatch).wants_music(silent_since=began):
        gambler.start(game)
