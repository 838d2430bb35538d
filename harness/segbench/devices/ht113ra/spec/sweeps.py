"""The ranges of bets, banks and cards that are played whole or searched. None holds an expected result."""

from collections.abc import Sequence
from itertools import combinations, permutations, product

from segbench import Search, Seat, Sweep
from segbench.cards import DECK, FIVE_CARD_SHAPES, RANKS, SUITS, all_different, dealt_as, ranks_totalling

from . import cases
from .money import MAX_BET, MAX_MONEY
from .moves import deal, hold
from .stacked import blackjack, guess, poker, prepare

_BETS = range(1, MAX_BET + 1)
_SOME_BETS = (1, 2, 3, 7, 9, 10, 11, 15, 16, 21)
_RICH = 50_000
_SMALL, _BIG = "KEY2", "KEY4"
_HOLDS = [places for count in range(6) for places in combinations(range(1, 6), count)]

# A total, and whether an ace counts 11 in it.
_TOTALS = [*((total, False) for total in range(4, 22)), *((total, True) for total in range(12, 22))]
_DEALERS_TOTALS = [*((total, False) for total in range(17, 27)), *((total, True) for total in range(17, 22))]
_LOW_CARDS = [ranks for ranks in product(RANKS[:7], repeat=3) if sum(map(RANKS.index, ranks)) + 3 <= 8]
# What a split hand of a 5 is dealt and does, against the dealer's 18.
_SPLIT_FATES = {
    "wins": ("K 5", "HS"),
    "loses": ("K", "S"),
    "ties": ("9 4", "HS"),
    "busts": ("K Q", "H"),
    "doubles and wins": ("6 9", "D"),
    "doubles and loses": ("6 2", "D"),
    "three cards": ("A A", "H"),
    "five cards": ("2 3 4 2", "HHH"),
}
_BANKS = sorted(
    {size * 10**digits + step for digits in range(1, 6) for size in (1, 2, 9) for step in (-1, 0, 1)}
    | {MAX_MONEY - short for short in (0, 1, 5, 7, 11, 12, 100, 7000)}
)


def _at_blackjack(seat: Seat, hand: str, bet: int | None = None, bank: int | None = None) -> None:
    is_poor = bank is None and (seat["bank"] or 0) < 4 * MAX_BET
    blackjack(seat, hand, bet, _RICH if is_poor else bank)


def _at_poker(seat: Seat, bet: int, hand: str) -> None:
    """Every card is drawn, which takes the fewest keys. The smallest win is doubled too."""
    cards = hand.split()
    prepare(seat, "poker", bet, _RICH if not _RICH / 10 < (seat["bank"] or 0) < MAX_MONEY / 2 else None)
    seat.stack([*seat.random.sample([card for card in DECK if card not in cards], 5), *cards])
    if deal(seat) == "holding":
        seat.press("DEAL")
    if tuple(cards) == cases.HIGH_PAIR:
        guess(seat, "KD", _BIG)


def _showdown(seat: Seat, player: tuple[int, bool], dealer: tuple[int, bool]) -> None:
    ours, theirs = ranks_totalling(seat.random, *player), ranks_totalling(seat.random, *dealer, stops_at=17)
    _deal_out(seat, theirs, ours)


def _deal_out(seat: Seat, theirs: Sequence[str], ours: Sequence[str]) -> None:
    """The player takes all his cards and stands."""
    ranks = " ".join([*theirs[:2], *ours, *theirs[2:]])
    _at_blackjack(seat, f"{ranks}: {'H' * (len(ours) - 2)}S", 7)


def _dealers_card(seat: Seat, holding: tuple[int, bool], card: str) -> None:
    _deal_out(seat, [*ranks_totalling(seat.random, *holding, stops_at=17), card], ["10", "9"])


def _players_card(seat: Seat, holding: tuple[int, bool], card: str) -> None:
    _deal_out(seat, ["10", "9"], [*ranks_totalling(seat.random, *holding), card])


def _long_hand(seat: Seat, whose: str, cards: int, total: tuple[int, bool]) -> None:
    is_dealers = whose == "dealer"
    long = ranks_totalling(seat.random, *total, count=cards, stops_at=17 if is_dealers else 22)
    _deal_out(seat, *((long, ["10", "9"]) if is_dealers else (["10", "9"], long)))


def _opening(seat: Seat, first: str, second: str) -> None:
    """Each side bet's key is tried, whether or not it is on offer."""
    hole, up = seat.random.choice(RANKS), seat.random.choice(("A", *RANKS))
    _at_blackjack(seat, f"{hole} {up} / {first} {second}: {''.join(seat.random.sample('DPI', 3))}", 7)


def _dealers_opening(seat: Seat, hole: str, up: str) -> None:
    _at_blackjack(seat, f"{hole} {up} / 10 9: {seat.random.choice(('IS', 'S', 'IH'))}", 7)


def _against_an_ace(seat: Seat, hole: str, hand: str, insured: bool) -> None:
    cards, _, moves = hand.partition(":")
    _at_blackjack(seat, f"{hole} A / {cards}: {'I' * insured}{moves.strip()}", 7)


def _split(seat: Seat, dealer: str, first: str, second: str) -> None:
    (one, one_does), (other, other_does) = _SPLIT_FATES[first], _SPLIT_FATES[second]
    hole, up, *later = dealer.split()
    _at_blackjack(seat, f"{hole} {up} / 5 5 / {one} {other} {' '.join(later)}: P{one_does}{other_does}", 7)


def _short_bank(seat: Seat, bet: int, hand: str, spare: str) -> None:
    half = (bet + 1) // 2
    amounts = {"none": 0, "1": 1, "under half": half - 1, "half": half, "under a bet": bet - 1, "a bet": bet}
    _at_blackjack(seat, hand, bet, bet + {**amounts, "under two": 2 * bet - 1, "two": 2 * bet}[spare])
    if seat.screen == "betting":
        seat.press("KEY5", "KEY5")


def _bank(seat: Seat, bank: int, hand: str) -> None:
    if "/" in hand:
        _at_blackjack(seat, hand, 7, bank)
    else:
        poker(seat, hand.split(), 7, bank)


def _shape(seat: Seat, shape: str) -> None:
    poker(seat, dealt_as(seat.random, shape), 3, _RICH if (seat["bank"] or 0) < 10 else None)


def _flush_but_one(seat: Seat, suits: tuple[str, str], place: int) -> None:
    poker(seat, [rank + suits[at == place] for at, rank in enumerate(("2", "9", "4", "K", "7"))], 3)


def _holds(seat: Seat, held: Sequence[int]) -> None:
    """The draw makes a win, so that BIG/SMALL shows which cards came last."""
    cards = seat.random.sample(cases.POKER_PAYOUTS[2].split(), 5)
    others = seat.random.sample([card for card in DECK if card not in cards], 5)
    _draw(seat, [card if at in held else others[at - 1] for at, card in enumerate(cards, 1)], held, cards)
    guess(seat, seat.random.choice([card for card in DECK if card not in (*cards, *others)]), _BIG)


def _draw(seat: Seat, dealt: Sequence[str], held: Sequence[int], drawn: Sequence[str]) -> None:
    prepare(seat, "poker", None, None)
    seat.stack([*dealt, *(card for at, card in enumerate(drawn, 1) if at not in held)])
    if deal(seat) == "holding":
        hold(seat, held)
        seat.press("DEAL")


def _guess(seat: Seat, earlier: int, key: str, rank: str) -> None:
    poker(seat, cases.HIGH_PAIR, 3)
    for card, each in (*[("9D", _BIG), ("2D", _SMALL)][:earlier], (rank + "C", key)):
        guess(seat, card, each)


def _chain(seat: Seat, bet: int, guesses: int, ending: str) -> None:
    poker(seat, cases.HIGH_PAIR, bet, 1000)
    high = [rank + suit for rank in ("9", "10", "J", "K") for suit in SUITS]
    for count in range(guesses):
        guess(seat, high[count % len(high)], _BIG)
    if ending == "lose":
        guess(seat, "2C", _BIG)


def _any_blackjack(seat: Seat, bet: int, bank: int, moves: str, **ranks: str) -> None:
    blackjack(seat, f"{' '.join(ranks.values())}: {moves}", bet, max(bank, bet))


def _any_poker(seat: Seat, bet: int, bank: int, held: Sequence[int], guesses: str, **cards: str) -> None:
    deck = all_different(list(cards.values()))
    prepare(seat, "poker", bet, max(bank, bet))
    _draw(seat, deck[:5], held, deck[5:10])
    for card, call in zip(deck[10:], guesses, strict=False):
        guess(seat, card, _BIG if call == "B" else _SMALL)


_ANY_BANK = (*range(1, 45), *_BANKS)
_ANY_MOVES = [
    side + "".join(rest) for side in ("", "I", "P", "D") for rest in product("HS", "HSD", "HSD", "HS")
]
_AGAINST_AN_ACE = (
    "10 9: S",
    "A K",
    "10 5 / 9: H",
    "6 5 / 10: D",
    "9 9 / K K: PSS",
    "2 4 / A: H",
    "10 5 / 6: HS",
)
_SIDE_BETS = ("10 8 / 6 5 / 2: DS", "10 8 / 9 9 / 2 K 3: PDSS", "8 A / 10 8: IS", "K A / 10 9: IS")

SWEEPS = (
    Sweep("bets in Black Jack", _at_blackjack, "stacking", bet=_BETS, hand=cases.BLACKJACK_PAYOUTS),
    Sweep("bets in poker", _at_poker, "stacking", bet=_BETS, hand=cases.POKER_PAYOUTS),
    Sweep("totals at the showdown", _showdown, "stacking", player=_TOTALS, dealer=_DEALERS_TOTALS),
    Sweep(
        "the dealer's next card",
        _dealers_card,
        "stacking",
        holding=[t for t in _TOTALS if t[0] < 17],
        card=RANKS,
    ),
    Sweep("the player's next card", _players_card, "stacking", holding=_TOTALS, card=RANKS),
    Sweep(
        "three low cards",
        lambda seat, ranks: _deal_out(seat, ["10", "9"], ranks),
        "stacking",
        ranks=_LOW_CARDS,
    ),
    Sweep(
        "long hands of the player",
        _long_hand,
        "stacking",
        whose=["player"],
        cards=(4, 5),
        total=[*_TOTALS[5:], *_DEALERS_TOTALS[5:10]],
    ),
    Sweep(
        "long hands of the dealer",
        _long_hand,
        "stacking",
        whose=["dealer"],
        cards=range(4, 10),
        total=_DEALERS_TOTALS,
    ),
    Sweep("the player's first cards", _opening, "stacking", first=RANKS, second=RANKS),
    Sweep("the dealer's first cards", _dealers_opening, "stacking", hole=RANKS, up=RANKS),
    Sweep(
        "hands against an ace",
        _against_an_ace,
        "stacking",
        hole=("K", "10", "9", "5"),
        hand=_AGAINST_AN_ACE,
        insured=(True, False),
    ),
    Sweep(
        "split hands",
        _split,
        "stacking",
        dealer=("10 8", "10 6 K"),
        first=list(_SPLIT_FATES),
        second=list(_SPLIT_FATES),
    ),
    Sweep(
        "a short bank",
        _short_bank,
        "stacking",
        bet=(1, 2, 9, 10, 11),
        hand=_SIDE_BETS,
        spare=("none", "1", "under half", "half", "under a bet", "a bet", "under two", "two"),
    ),
    Sweep(  # a short bank lowers the bet, so each case takes up to a hundred keys
        "a short bank at the top bet",
        _short_bank,
        "stacking",
        bet=[MAX_BET],
        hand=_SIDE_BETS,
        spare=("under half", "half", "under a bet", "a bet"),
    ),
    Sweep(
        "carries in the bank",
        _bank,
        "stacking",
        bank=_BANKS,
        hand=(cases.PLAIN_WIN, cases.PLAIN_LOSS, "9 7 / A K", cases.POKER_PAYOUTS[-1]),
    ),
    Sweep("poker hands and near misses", _shape, "stacking", shape=FIVE_CARD_SHAPES),
    Sweep(
        "a flush but for one card",
        _flush_but_one,
        "stacking",
        suits=list(permutations(SUITS, 2)),
        place=range(5),
    ),
    Sweep("held cards", _holds, "stacking", held=_HOLDS),
    Sweep("guesses", _guess, "stacking", earlier=range(3), key=(_SMALL, _BIG), rank=RANKS),
    Sweep(
        "chains of guesses",
        _chain,
        "stacking",
        bet=(1, 77),
        guesses=(*range(1, 6), 9, 13, 14, 16, 17, 19, 20, 21),
        ending=("take", "lose"),
    ),
    Search(
        "any Black Jack hand",
        _any_blackjack,
        "stacking",
        bet=_SOME_BETS,
        bank=_ANY_BANK,
        moves=_ANY_MOVES,
        **{f"card{at}": RANKS for at in range(1, 11)},
    ),
    Search(
        "any poker hand",
        _any_poker,
        "stacking",
        bet=_SOME_BETS,
        bank=_ANY_BANK,
        held=_HOLDS,
        guesses=("", "B", "S", "BS", "SB"),
        **{f"card{at}": DECK for at in range(1, 13)},
    ),
)
