"""Directed procedures that choose the cards and the bank, to reach every branch of the rules."""

from collections.abc import Sequence
from itertools import permutations

from segbench import Seat
from segbench.cards import DECK, RANKS, SUITS

from . import cases
from .deck import MIN_CARDS
from .money import MAX_BET, MAX_MONEY
from .moves import deal, double_up, finish_round, hold, play_a_hand, play_down_to, set_bet, to_betting
from .terms import BETWEEN_ROUNDS

_BLACKJACK_KEYS = {"I": "KEY1", "P": "KEY2", "D": "KEY3", "S": "KEY4", "H": "DEAL"}


def prepare(seat: Seat, game: str, bet: int | None, bank: int | None) -> None:
    seat.use_up_stacked_cards(lambda: play_a_hand(seat))
    to_betting(seat, game)
    if bet is not None and bet != seat["bet"]:
        if (seat["bank"] or 0) < MAX_BET:
            seat.set_bank(10 * MAX_BET)
            seat.press("GAME", "GAME")
        set_bet(seat, bet)
    if bank is not None:
        seat.set_bank(bank)


def _with_suits(seat: Seat, ranks: Sequence[str]) -> list[str]:
    first = {rank: seat.random.randrange(4) for rank in ranks}
    return [rank + SUITS[(first[rank] + ranks[:index].count(rank)) % 4] for index, rank in enumerate(ranks)]


def blackjack(seat: Seat, case: str, bet: int | None = None, bank: int | None = None) -> None:
    begin_blackjack(seat, case, bet, bank)
    finish_round(seat)


def begin_blackjack(seat: Seat, case: str, bet: int | None = None, bank: int | None = None) -> None:
    ranks, _, moves = case.partition(":")
    prepare(seat, "blackjack", bet, bank)
    seat.stack(_with_suits(seat, ranks.replace("/", " ").split()))
    deal(seat)
    for move in moves.strip():
        if move == ".":
            seat.look()
        elif seat.screen == "move":
            seat.press(_BLACKJACK_KEYS[move])


def poker(seat: Seat, cards: Sequence[str], bet: int | None = None, bank: int | None = None) -> None:
    """Ends on those cards, some of them dealt and some drawn, and leaves any win on show."""
    prepare(seat, "poker", bet, bank)
    random = seat.random
    drawn = sorted(random.sample(range(5), random.choice((0, 0, 0, 1, 2))))
    others = random.sample([rank + suit for rank in RANKS for suit in SUITS if rank + suit not in cards], 5)
    seat.stack([others[place] if place in drawn else card for place, card in enumerate(cards)])
    seat.stack([cards[place] for place in drawn])
    if deal(seat) == "holding":
        hold(seat, [place + 1 for place in range(5) if place not in drawn])
        seat.press("DEAL")


def guess(seat: Seat, card: str, key: str) -> None:
    if seat.screen == "won":
        seat.stack([card])
        if double_up(seat) == "guessing":
            seat.press(key)


def blackjack_branches(seat: Seat) -> None:
    for bet, group in ((7, cases.BLACKJACK), (2, cases.BLACKJACK_PAYOUTS), (1, cases.BLACKJACK_PAYOUTS)):
        for case in group:
            blackjack(seat, case, bet)


def blackjack_large_bets(seat: Seat) -> None:
    for bet in (19, 58, 99, 100):
        for case in cases.BLACKJACK_PAYOUTS:
            blackjack(seat, case, bet, 5000)


def short_of_money(seat: Seat) -> None:
    for case, bet, banks in cases.SHORT_OF_MONEY:
        for bank in banks:
            blackjack(seat, case, bet, bank)
            if seat.screen == "betting":
                seat.press("KEY5", "KEY5")
    # The bet must be compared with every digit of what is left.
    for bet, left in (
        (12, 9),
        (12, 12),
        (12, 1005),
        (12, 10_005),
        (12, 100_005),
        (99, 99),
        (99, 100),
        (99, 101),
    ):
        blackjack(seat, cases.PLAIN_LOSS, bet, bet + left)
        seat.press("KEY5", "KEY5", "KEY5")
    seat.press("MUTE")
    poker(seat, cases.HIGH_PAIR, 5, 5)
    guess(seat, "KD", "KEY2")
    to_betting(seat)
    poker(seat, cases.POKER_MISSES[0].split(), 3, 3)
    to_betting(seat)
    deal(seat)


def poker_classes(seat: Seat) -> None:
    for hand in (*cases.POKER_PAYOUTS, *cases.POKER_MISSES, *cases.poker_sweep()):
        poker(seat, seat.random.sample(hand.split(), 5), 3)
    for hand in cases.POKER_ORDERS:
        for cards in seat.random.sample(list(permutations(hand.split())), 4):
            poker(seat, cards)
    for place in range(5):  # a flush spoilt in each place
        poker(seat, [rank + "HS"[index == place] for index, rank in enumerate(("2", "9", "4", "K", "7"))])


def poker_rates(seat: Seat) -> None:
    for bet in (1, 10, 47, 99, 100):
        for hand in cases.POKER_PAYOUTS:
            poker(seat, hand.split(), bet, 1000)


def big_and_small(seat: Seat) -> None:
    for key in ("KEY2", "KEY4"):
        for rank in RANKS:
            if seat.screen != "won":
                poker(seat, cases.HIGH_PAIR, 3)
            guess(seat, rank + "C", key)
            if seat.random.random() < 0.3:
                finish_round(seat)


def carries_and_cap(seat: Seat) -> None:
    for digits in range(1, 6):
        blackjack(seat, cases.PLAIN_WIN, 1, 10**digits - 1)
        blackjack(seat, cases.PLAIN_LOSS, 1, 10**digits)
        blackjack(seat, cases.PLAIN_WIN, 1, 2 * 10**digits - 1)
    for bank in (
        123_456,
        654_321,
        908_070,
        789_789,
        MAX_MONEY - 8,
        MAX_MONEY - 7,
        MAX_MONEY - 6,
        MAX_MONEY,
    ):
        blackjack(seat, cases.PLAIN_WIN, 7, bank)
    blackjack(seat, cases.PLAIN_LOSS)
    royal = cases.POKER_PAYOUTS[-1].split()
    poker(seat, royal, 7, 995_000)
    poker(seat, royal, 77, 100)
    for suit in SUITS:
        guess(seat, "7" + suit, "KEY4")
    guess(seat, "9D", "KEY4")
    finish_round(seat)
    seat.reset()


def empty_deck(seat: Seat) -> None:
    """Each refill is followed to the next shuffle, which shows whether the table was left out of it."""
    for game, cards, keys in cases.LAST_TEN_CARDS:
        for left in (MIN_CARDS, MIN_CARDS - 1):
            seat.use_up_stacked_cards(lambda: play_a_hand(seat))
            seat.reset()
            seat.stack([card for card in DECK if card not in cards.split()[:MIN_CARDS]])
            play_down_to(seat, MIN_CARDS)
            to_betting(seat, game)
            seat.stack(cards.split())
            deal(seat)
            for key in keys.split():
                if seat.screen == "won":
                    double_up(seat)
                if seat.screen not in BETWEEN_ROUNDS:
                    seat.press(key)
            seat.use_up_stacked_cards(lambda: play_a_hand(seat))
            play_down_to(seat, left)
            deal(seat)
