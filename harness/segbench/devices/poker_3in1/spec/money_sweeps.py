"""Sweeps over bets, banks and counts. None holds an expected result."""

from itertools import product

from segbench import Seat, Sweep, pace

from . import hands
from .gambler import Gambler
from .stacked import ENDINGS, Hand, at_bank, begin, play
from .terms import ANTE, CARIBBEAN, DEALER, HOLDEM, LET_IT_RIDE, PLAYER, TAKE, House

_SHOWDOWNS = ("holdem won", "holdem lost", "holdem split")
_RAISES = [f"{check}{'r' * raises}" for raises in (1, 2, 3) for check in ("", "k")]
CALLED = ("kk", *(f"{word}c" for word in _RAISES))
FOLDED = ("f", "kf", *(f"{word}f" for word in _RAISES))
_PAST_THE_LIMIT = ("rrrr", "krrrr")

# On each side of each bet, and with every digit in turn as all that covers it.
SHORT_BANKS = (250, 249, 200, 199, 150, 149, 101, 100, 99, 51, 50)
ROUND_BANKS = [10**digits + rest for digits in (3, 4, 5) for rest in (0, 49, 50, 149)]
CARRY_BANKS = [size * 10**digits - short for digits in (3, 4, 5) for size in (1, 2) for short in (1, 50)]
FULL_BANKS = [House.largest_bank - short for short in (150_000, 149_999, 1000, 151, 150, 149, 50, 49, 0)]
_CARRIES = (1000, 2000, 10_000, 20_000, 100_000, 200_000, 3100, 900_000)
_TAKES = [
    *product(["ride won on one bet"], (0, 1, 10, 51, -9, -1, None)),
    *product(["holdem won", "holdem split", "holdem folded by the computer"], (0, 1, None)),
    *product(["caribbean push", "caribbean unqualified"], (1, None)),
    *product(["caribbean won"], (1, 201, None)),
]


def _betting(seat: Seat, rounds_before: int, word: str, dealer: str) -> None:
    """The other rounds are short, and differ from case to case."""
    words = [seat.random.choice(CALLED[:4]) for _ in range(4)]
    words[rounds_before] = word
    if word not in CALLED:
        del words[rounds_before + 1 :]
    play(seat, Hand(HOLDEM, line=" ".join(words), dealer=dealer))


def _pot(seat: Seat, raises: int, ending: str) -> None:
    counts = [(raises + place) // 4 for place in seat.random.sample(range(4), 4)]
    line = " ".join("r" * count + "c" if count else "kk" for count in counts)
    play(seat, Hand(HOLDEM, ENDINGS[ending].cards, line))


def _short_in_holdem(seat: Seat, bank: int, line: str, dealer: str) -> None:
    cards = ENDINGS[seat.random.choice(_SHOWDOWNS)].cards
    play(seat, Hand(HOLDEM, cards, line, bank, dealer))


def bank(seat: Seat, amount: int, ending: str) -> None:
    play(seat, at_bank(ending, max(amount, ENDINGS[ending].game.stake)))


def _counted(seat: Seat, steps: int) -> None:
    """Watches so many steps of the count that has just been announced."""
    pot = seat["pot"] or 0
    seat.wait_until(
        lambda: seat.screen != "counting" or seat["pot"] <= pot - steps, pace.LATEST_ANIMATION * 0.7
    )


def _take_after(seat: Seat, ending: str, steps: int | None) -> None:
    """A negative number is of the steps that are left, and None is never."""
    begin(seat, ENDINGS[ending], until="counting")
    if steps == 0:
        seat.look(seat.random.uniform(0.1, 0.8))
    elif steps:
        _counted(seat, steps if steps > 0 else (seat["pot"] or 0) + steps)
    if steps is not None and seat.screen == "counting":
        seat.tap(TAKE)
    seat.settle()


def _count_of_a_prize(seat: Seat, kind: str, choices: str) -> None:
    """Long enough for a carry in the bank, and for the pot to borrow from its thousands if that is near."""
    cards, bank = (
        hands.of_kind(seat.random, kind),
        _CARRIES[(hands.KINDS.index(kind) + len(choices)) % len(_CARRIES)] - 2,
    )
    if choices:
        hand = Hand(LET_IT_RIDE, cards, choices, bank + ANTE * (1 + choices.count("l")))
    else:
        dealers = hands.beside(seat.random, cards, hands.POOR_QUALIFIERS)
        hand = Hand(CARIBBEAN, cards + dealers, "c", bank + CARIBBEAN.to_showdown)
    begin(seat, hand, until="counting")
    past = (seat["pot"] or 0) % 1000
    _counted(seat, 4 + (past if past <= 4 * ANTE else 0))
    Gambler(seat).settle()


MONEY_SWEEPS = (
    Sweep(
        "Hold'em: each line of each round",
        _betting,
        "stacking",
        rounds_before=range(4),
        word=(*CALLED, *FOLDED, *_PAST_THE_LIMIT),
        dealer=(DEALER, PLAYER),
    ),
    Sweep(
        "Hold'em: pots against outcomes",
        _pot,
        "stacking",
        raises=range(13),
        ending=_SHOWDOWNS,
    ),
    Sweep(
        "Hold'em: a short bank",
        _short_in_holdem,
        "stacking",
        bank=(1000, *SHORT_BANKS),
        line=("rc rc rc rc", "rrrc rrc"),
        dealer=(DEALER, PLAYER),
    ),
    Sweep(
        "a short bank in the other games",
        bank,
        "stacking",
        amount=(300, 299, *SHORT_BANKS),
        ending=("caribbean won", "caribbean lost", "ride won on one bet", "ride lost on two bets"),
    ),
    Sweep(
        "borrows, carries and a full bank",
        bank,
        "stacking",
        ending=("holdem split", "caribbean won", "ride jackpot"),
        amount=(*ROUND_BANKS, *CARRY_BANKS, *FULL_BANKS),
    ),
    Sweep(
        "TAKE at each stage of a count", lambda seat, case: _take_after(seat, *case), "stacking", case=_TAKES
    ),
    Sweep("the count of each prize", _count_of_a_prize, "stacking", choices=("", "pp"), kind=hands.KINDS[2:]),
)
