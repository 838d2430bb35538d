"""Ways to play without stacking. They press keys and look at the glass, and hold no expected results."""

from segbench import Seat

from ..reader import HANDS
from . import moves
from .table import KEYS, can_deal

_LOW_BANK = 100
_MAX_TRIES_TO_BET = 100
_ANY_STAKES = ((1, 1), (1, 2), (2, 1), (1, 0), (0, 1))
_STAKES_FOR = {"example.three": (1, 0), "example.eight": (2, 0)}
_FOLDS_FOR = {"fold.bonus": "straight", "fold.pair-plus": "pair", "fold.ante": "high_card"}
_BETTING_KEYS = [key for key in KEYS if key != "DEAL"]
_WEIGHTS = [{"ANTE_UP": 5, "PAIR_UP": 4, "CHIP_DOWN": 2, "CLEAR": 0.2}.get(key, 1) for key in _BETTING_KEYS]


def play_towards(seat: Seat, wanted: frozenset[str]) -> None:
    """Five hands on the same bets see the most cards for the fewest keys."""
    random = seat.random
    moves.finish_game(seat)
    if (seat["bank"] or 0) < _LOW_BANK:
        seat.change_batteries()
    if not (len(moves.bets_on(seat)) == len(HANDS) and can_deal(seat)) or random.random() < 0.1:
        suited = [stakes for clause, stakes in _STAKES_FOR.items() if clause in wanted]
        moves.place_bets(seat, {hand: random.choice([*_ANY_STAKES, *suited * 8]) for hand in HANDS})
    # Only half the time, since another clause may want the same hand played.
    folded = [name for clause, name in _FOLDS_FOR.items() if clause in wanted and random.random() < 0.5]
    if "keys.busy" in wanted:
        _deal_with_a_stray_key(seat)
    else:
        moves.begin_deal(seat)
    moves.finish_game(
        seat, lambda _: seat["combination"] in folded or bool(folded and not seat["combination"])
    )
    if "sound.result" in wanted:
        seat.look()


def _deal_with_a_stray_key(seat: Seat) -> None:
    """It is judged only if the glass is still for a moment, and where that is depends on the unit's pace."""
    if seat.random.random() < 0.5:
        moves.begin_paying(seat, seat.random.choice(HANDS))
    else:
        seat.begin_hand()
        seat.begin("DEAL")
    seat.look(seat.random.uniform(0, 0.5))
    if not seat["ready"]:
        seat.tap("HAND1")


def play_at_random(seat: Seat) -> None:
    random = seat.random
    moves.finish_game(seat)
    if random.random() < 0.4:
        _bet_at_random(seat)
    for _ in range(_MAX_TRIES_TO_BET):
        if seat.screen != "game_over" and can_deal(seat):
            break
        moves.place_bets(seat, {})
        _bet_at_random(seat)
    moves.begin_deal(seat)
    if seat.screen == "deciding" and random.random() < 0.1:
        seat.press(random.choice(KEYS))
    moves.finish_game(seat, lambda _: random.random() < 0.25)
    if random.random() < 0.05:
        seat.look(random.uniform(0, 5))


def _bet_at_random(seat: Seat) -> None:
    if seat.screen != "betting":
        seat.press(seat.random.choice(_BETTING_KEYS))
    moves.to_betting(seat)
    seat.press(*seat.random.choices(_BETTING_KEYS, _WEIGHTS, k=seat.random.randint(1, 20)))
    moves.finish_game(seat)
