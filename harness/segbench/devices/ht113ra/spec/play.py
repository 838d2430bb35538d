"""Hands played with whatever cards come: at random, or to suit the clauses that are still wanted."""

from segbench import Seat
from segbench.cards import hard_total, total

from .money import MAX_BET
from .moves import best_holds, deal, double_up, finish_round, hand_in_play, hold, set_bet, to_betting
from .side_bets import SIDE_BET_KEYS
from .terms import BETWEEN_ROUNDS, GAME_KEYS

# How the ids of the clauses and readings that each game can reach begin.
_REACHED_BY = {
    "poker": ("poker", "guess", "double-up", "ace-high", "sound.good-hand", "sound.poker"),
    "blackjack": (
        *("blackjack", "double.", "insurance", "split", "side-bet", "money", "sound.natural"),
        *("three-sevens", "five-cards", "dealer-wins", "late-dealer"),
    ),
}
_NEED_LOW_BANK = {"side-bet.funds", "bet.within-bank", "game.over", "sound.game-over"}
_MAX_MOVES = 20


def play_towards(seat: Seat, wanted: frozenset[str]) -> None:
    random = seat.random
    games = [game for game, starts in _REACHED_BY.items() if any(name.startswith(starts) for name in wanted)]
    if wanted & _NEED_LOW_BANK and "poker" not in games:
        play_on_a_low_bank(seat)
        return
    to_betting(seat)
    if seat["game"] not in games or len(games) == 2:
        switch = random.random() < 0.25
        to_betting(
            seat, random.choice(games or ["poker", "blackjack"]) if switch or len(games) == 1 else None
        )
    if random.random() < 0.2:
        seat.press(*[random.choice(("KEY4", "KEY5", "KEY5"))] * random.randint(1, 5))
    if deal(seat) == "holding":
        _play_poker(seat, sensibly=bool(wanted) or random.random() < 0.7)
    else:
        _play_blackjack(seat, chase=bool(wanted) or random.random() < 0.3)
    finish_round(seat)


def play_on_a_low_bank(seat: Seat) -> None:
    """Loses on purpose, and then stakes all that is left, which leaves nothing for side bets."""
    to_betting(seat, "blackjack")
    bank = seat["bank"] or 0
    if bank < MAX_BET:
        set_bet(seat, bank)
        seat.press("KEY5")
    if seat["bet"] != MAX_BET - 1:
        set_bet(seat, MAX_BET - 1)  # which does not divide 2000, so some is left over
    deal(seat)
    for _ in range(_MAX_MOVES):
        if seat.screen == "move":
            seat.press("DEAL")
    finish_round(seat)


def _stray_key(seat: Seat) -> None:
    if seat.screen not in BETWEEN_ROUNDS and seat.random.random() < 0.04:
        seat.press(seat.random.choice((*GAME_KEYS, "MUTE")))


def _play_blackjack(seat: Seat, *, chase: bool) -> None:
    """To `chase` is to go for the bonuses on three and five cards."""
    random = seat.random
    for _ in range(_MAX_MOVES):
        _stray_key(seat)
        if seat.screen != "move":
            return
        cards = hand_in_play(seat)
        keys = [key for key, offer in SIDE_BET_KEYS.items() if offer in seat["offers"]]
        if keys and random.random() < 0.7:
            seat.press(keys[0] if chase else random.choice(keys))
        elif chase and hard_total(cards) <= {2: 6, 3: 12, 4: 19}.get(len(cards), 0):
            seat.press("DEAL")
        else:
            seat.press("DEAL" if total(cards) < random.randint(11, 19) else "KEY4")


def _play_poker(seat: Seat, *, sensibly: bool) -> None:
    random = seat.random
    hold(
        seat, best_holds(seat["player"]) if sensibly else random.choices(range(1, 6), k=random.randint(0, 5))
    )
    _stray_key(seat)
    if seat.screen == "holding":
        seat.press("DEAL")
    for _ in range(_MAX_MOVES):
        _stray_key(seat)
        if seat.screen != "won" or random.random() < 0.4 or double_up(seat) != "guessing":
            return
        seat.press(random.choice(("KEY2", "KEY4")))
