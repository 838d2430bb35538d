"""Ways to play. They press keys and look at the glass, and hold no expected results."""

from collections.abc import Callable, Mapping

from segbench import Seat, Stuck
from segbench.devices.three_card_poker.reader import CHIPS, HANDS
from segbench.devices.three_card_poker.spec.table import CIRCLES, KEYS, can_deal

Bets = Mapping[int, tuple[int, int]]  # by hand: the ante and Pair Plus
_LOW_BANK = 100
_MAX_TRIES_TO_BET = 100
_ANY_STAKES = ((1, 1), (1, 2), (2, 1), (1, 0), (0, 1))
_STAKES_FOR = {"example.three": (1, 0), "example.eight": (2, 0)}
_FOLDS_FOR = {"fold.bonus": "straight", "fold.pair-plus": "pair", "fold.ante": "high_card"}


def finish_game(seat: Seat, folds: Callable[[int], bool] = lambda hand: False) -> None:
    for _ in range(len(HANDS) + 1):
        if seat.settle() != "deciding":
            return
        seat.press("FOLD" if folds(seat["selected"]) else "PLAY")
    raise Stuck("the game never ends")


def select_chip(seat: Seat, chip: int) -> None:
    for _ in CHIPS:
        if seat["chip"] != chip:
            seat.press("CHIP_UP" if (seat["chip"] or 0) < chip else "CHIP_DOWN")


def place_bets(seat: Seat, bets: Bets) -> None:
    finish_game(seat)
    if seat.press("CLEAR") != "betting":
        raise Stuck("CLEAR does not lead to betting")
    for hand, stakes in bets.items():
        if seat["selected"] != hand:
            seat.press(f"HAND{hand}")
        for circle, stake in zip(CIRCLES, stakes, strict=True):
            left = stake
            for chip in reversed(CHIPS):
                count, left = divmod(left, chip)
                if count:
                    select_chip(seat, chip)
                    seat.press(*[f"{circle}_UP"] * count)


def deal(seat: Seat) -> None:
    seat.begin_hand()
    before = seat.state
    seat.press("DEAL")
    if seat.state == before:
        raise Stuck("DEAL does not deal")


def play_towards(seat: Seat, wanted: frozenset[str]) -> None:
    """Five hands on the same bets see the most cards for the fewest keys."""
    random = seat.random
    finish_game(seat)
    if (seat["bank"] or 0) < _LOW_BANK:
        seat.change_batteries()
    table_is_full = all(seat[f"ante{hand}"] or seat[f"pair_plus{hand}"] for hand in HANDS)
    if not (table_is_full and can_deal(seat)) or random.random() < 0.1:
        suited = [stakes for clause, stakes in _STAKES_FOR.items() if clause in wanted]
        place_bets(seat, {hand: random.choice([*_ANY_STAKES, *suited * 8]) for hand in HANDS})
    deal(seat)
    # Only half the time, since another clause may want the same hand played.
    folded = [name for clause, name in _FOLDS_FOR.items() if clause in wanted and random.random() < 0.5]
    finish_game(seat, lambda _: seat["combination"] in folded)
    if "sound.result" in wanted:
        seat.look()


def play_at_random(seat: Seat) -> None:
    random = seat.random
    finish_game(seat)
    if random.random() < 0.4:
        _bet_at_random(seat)
    for _ in range(_MAX_TRIES_TO_BET):
        if can_deal(seat):
            break
        seat.press("CLEAR")
        _bet_at_random(seat)
    deal(seat)
    if seat.screen == "deciding" and random.random() < 0.1:
        seat.press(random.choice(KEYS))
    finish_game(seat, lambda _: random.random() < 0.25)
    if random.random() < 0.05:
        seat.look(random.uniform(0, 5))


def _bet_at_random(seat: Seat) -> None:
    keys = [key for key in KEYS if key != "DEAL"]
    weights = [{"ANTE_UP": 5, "PAIR_UP": 4, "CHIP_DOWN": 2, "CLEAR": 0.2}.get(key, 1) for key in keys]
    if seat.screen != "betting":
        seat.press(seat.random.choice(keys), "CLEAR")
    seat.press(*seat.random.choices(keys, weights, k=seat.random.randint(1, 20)))
