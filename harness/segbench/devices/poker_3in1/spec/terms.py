"""The keys, the three games, and the figures that the manual leaves to the maker."""

from dataclasses import dataclass
from typing import NamedTuple

from segbench import AutoOff

NEW_GAME, SOUND, ONOFF, LIGHT = "NEW_GAME", "SOUND", "ONOFF", "LIGHT"
START = TAKE = "START"
BET = CHECK = "BET"
DEAL = CALL = "DEAL"
RAISE = PULL = "RAISE"
FOLD = RIDE = "FOLD"
GAME_KEYS = (START, BET, DEAL, RAISE, FOLD)

PLAYER, DEALER, TIE = "player", "dealer", "tie"
LEGEND_CLAUSES = {PLAYER: "result.player-win", DEALER: "result.dealer-win", TIE: "result.tie"}
ANTE = 50
CALL_BET = 2 * ANTE
LOWEST_CAP = 999_000  # six digits are on the glass, so a bank that stops sooner withholds a win

SLEEP = AutoOff(
    "sleep.after", 180, called="sleep", wakes="sleep.wake", stays_off="sleep.stays", resumes="sleep.resume"
)


class Game(NamedTuple):
    title: str
    name: str  # as the Reader has it
    group: str  # of its clauses
    prompt: str  # the screen, and the word that flashes, between hands
    stake: int  # what a hand costs to begin
    to_showdown: int  # and the least that it costs to see through


HOLDEM = Game("Texas Hold'em", "holdem", "holdem", "deal", ANTE, ANTE)
CARIBBEAN = Game("Caribbean Stud", "caribbean", "caribbean", "bet", ANTE, ANTE + CALL_BET)
LET_IT_RIDE = Game("Let It Ride", "let_it_ride", "ride", "bet", 3 * ANTE, 3 * ANTE)
MENU = (HOLDEM, CARIBBEAN, LET_IT_RIDE)
GAMES = {game.name: game for game in MENU}


@dataclass(frozen=True)
class House:
    """A unit with other figures is noted, and judged by its own."""

    starting_bank: int = 1000
    raise_size: int = 50
    raises_a_round: int = 3
    largest_bank: int = 999_999
