"""The ranges of cards, bets and banks that are played whole or searched. None holds an expected result."""

from collections.abc import Sequence
from itertools import permutations, product

from segbench import RESET, Search, Seat, Sweep, pace
from segbench.cards import DECK, RANKS, SUITS, all_different

from ..reader import CHIPS, HANDS
from . import moves
from .shapes import KINDS, LADDER, Cards, Pack
from .table import CIRCLES, KEYS, LARGEST_BANK, MAX_ON_A_CIRCLE, STAKES

_RUNG = {shape: rung for rung, shape in enumerate(LADDER)}
_ORDERS = list(permutations(range(3)))
_KINDS = list(reversed(KINDS))
_PAYING = _KINDS[:5]
# Stakes that differ from circle to circle, and take few keys.
_BOTH = {1: (2, 3), 2: (1, 2), 3: (3, 1), 4: (1, 1), 5: (2, 1)}
_BETS: dict[str, moves.Bets] = {
    "Pair Plus": {hand: (0, pair_plus) for hand, (_, pair_plus) in _BOTH.items()},
    "antes": {hand: (ante, 0) for hand, (ante, _) in _BOTH.items()},
    "both": _BOTH,
}
_BANKS = sorted(
    {size * 10**digits + step for digits in range(2, 6) for size in (1, 9) for step in (-1, 0, 7)}
    | {LARGEST_BANK - short for short in (0, 1, 6, 7, 8, 300, 5000)}
    | {2**bits for bits in (8, 12, 15, 16)}
)
_GROUPS = -(-len(LADDER) // len(HANDS))
_TURNS = (  # the bets, and the dealer's kind of hand if it is not any
    *(("both", "low"), ("both", "queen-high"), ("antes", "straight-flush")),
    *(("both, folded", None), ("Pair Plus", None), ("Pair Plus", "jack-high")),
)
_STEP = MAX_ON_A_CIRCLE // len(STAKES)


def _play(seat: Seat, hands: Sequence[Cards], dealer: Cards, folds: Sequence[int] = ()) -> None:
    moves.stack(seat, hands, dealer)
    moves.play_game(seat, folds.__contains__)


def _stack_kinds(seat: Seat, own: Sequence[str], dealer: str) -> None:
    pack = Pack(seat.random)
    theirs = pack.take_kind(dealer)
    moves.stack(seat, [pack.take_kind(kind) for kind in own], theirs)


def _play_kinds(seat: Seat, own: Sequence[str], dealer: str, folds: Sequence[int] = ()) -> None:
    _stack_kinds(seat, own, dealer)
    moves.play_game(seat, folds.__contains__)


def _turned(values: Sequence[str], first: str) -> list[str]:
    start = values.index(first)
    return [values[(start + step) % len(values)] for step in range(len(HANDS))]


def against_neighbours(seat: Seat, dealer: str) -> None:
    """The dealer meets his equal, the hands on either side, and two that differ from his in one card."""
    random, rung, pack = seat.random, _RUNG[dealer], Pack(seat.random)
    moves.sit_down(seat, _BOTH)
    theirs = pack.take([dealer])
    near = [[dealer], LADDER[rung + 1 : rung + 14], LADDER[max(0, rung - 13) : rung][::-1]]
    hands: dict[int, Cards] = {}
    for place in random.sample(range(len(near)), len(near)):  # the cards may not do for all
        hands[place] = pack.take(near[place])
    for place in range(len(near), len(HANDS)):
        words = dealer.split()
        words[random.randrange(3)] = random.choice(RANKS)
        hands[place] = pack.take([" ".join(words)])
    _play(seat, [hands[(hand + rung) % len(HANDS)] for hand in HANDS], theirs)


def _every_order(seat: Seat, turn: int, group: int) -> None:
    """Over the turns, each strength has every order of cards, every position, and each of `_TURNS`."""
    pack, (bets, dealer) = Pack(seat.random), _TURNS[turn]
    moves.sit_down(seat, _BETS[bets.removesuffix(", folded")])
    rungs = [(group + _GROUPS * ((hand + turn + group) % len(HANDS))) % len(LADDER) for hand in HANDS]
    hands = [pack.take([LADDER[rung]], _ORDERS[(turn + rung) % len(_ORDERS)]) for rung in rungs]
    theirs = pack.take_kind(dealer or seat.random.choice(_KINDS))
    _play(seat, hands, theirs, HANDS if bets.endswith("folded") else ())


def kinds(seat: Seat, bets: str, dealer: str, first: str) -> None:
    moves.sit_down(seat, _BETS[bets])
    _play_kinds(seat, _turned(_KINDS, first), dealer)


def _suits(seat: Seat, ranks: str, suits: Sequence[str]) -> None:
    """Every place at the table has that pattern of suits, on ranks of its own where there are enough."""
    random, start = seat.random, seat.random.randrange(len(RANKS))
    moves.sit_down(seat, _BOTH)
    steps = (0, 1, 2) if ranks == "runs" else (0, 1, 3)
    pack, hands = Pack(random), list[Cards]()
    for place in range(len(HANDS) + 1):
        shift = place // 3  # the second three places have the next suits
        cards = [
            RANKS[(start + 4 * (place % 3) + step) % 13] + SUITS[(SUITS.index(suit) + shift) % 4]
            for step, suit in zip(random.sample(steps, 3), suits, strict=True)
        ]
        is_free = all(card not in hand for hand in hands for card in cards)
        hands.append(pack.take_cards(cards) if is_free else pack.take([]))
    random.shuffle(hands)
    _play(seat, hands[:-1], hands[-1])


def _low_aces(seat: Seat, dealer: str, turn: int) -> None:
    """A unit may treat A-2-3 as it likes, but alike in each order, position and suit."""
    pack, suited = Pack(seat.random), " suited" * (turn % 2)
    moves.sit_down(seat, _BOTH)
    theirs = pack.take([dealer])
    shapes = ["A 2 3" + suited, "A 2 3", "2 3 4" + suited, "J Q K" + suited, "Q K A" + suited]
    hands = [pack.take([shape], _ORDERS[turn // 2]) for shape in shapes]
    _play(seat, seat.random.sample(hands, len(hands)), theirs)


def _stakes(seat: Seat, stake: int, turn: int) -> None:
    """Over the sweep, every stake up to the limit is on some circle."""
    stakes = [stake + _STEP * ((stake + stake // 10 + circle) % len(STAKES)) for circle in range(len(STAKES))]
    moves.sit_down(seat, {hand: (stakes[2 * hand - 2], stakes[2 * hand - 1]) for hand in HANDS})
    own = _turned(_PAYING, _PAYING[(stake + stake // 10 + 2 * turn) % len(_PAYING)])
    _play_kinds(seat, own, ("low", "queen-high", "flush")[turn])


def _layout(seat: Seat, bets: str) -> None:
    """A letter for each position: an Ante with or without Pair Plus, Pair Plus alone, or nothing."""
    random, letters = seat.random, zip(HANDS, bets, strict=True)
    placed = {
        hand: (1, random.randrange(2)) if each == "A" else (0, 1) for hand, each in letters if each != "-"
    }
    moves.sit_down(seat, dict(random.sample(list(placed.items()), len(placed))))
    folds = random.sample(HANDS, random.randrange(3))
    _play_kinds(seat, random.choices(_KINDS[:7], k=len(placed)), random.choice(_KINDS), folds)


def _folds(seat: Seat, dealer: str, folded: Sequence[bool]) -> None:
    moves.sit_down(seat, _BOTH)
    folds = [hand for hand in HANDS if folded[hand - 1]]
    _play_kinds(seat, seat.random.sample(_PAYING, len(HANDS)), dealer, folds)
    seat.press(f"HAND{seat.random.choice(HANDS)}")


def _alike(seat: Seat, stake: int, own: str, dealer: str) -> None:
    """Five hands of a kind, which give the largest and the smallest totals."""
    moves.sit_down(seat, dict.fromkeys(HANDS, (stake, stake)))
    _play_kinds(seat, [own] * len(HANDS), dealer)


def _alone(seat: Seat, hand: int, bets: tuple[int, int], own: str) -> None:
    moves.sit_down(seat, {hand: bets})
    for dealer in ("low", "pair"):
        _play_kinds(seat, [own], dealer)


def _streak(seat: Seat, own: str, dealer: str, game: int) -> None:
    moves.sit_down(seat, {2: (1, 1)})
    _play_kinds(seat, [own], dealer)


def _bank(seat: Seat, bank: int, own: str) -> None:
    moves.sit_down(seat, {3: (2, 5)}, bank)
    _play_kinds(seat, [own], "queen-high")
    seat.reset()


def _short_bank(seat: Seat, bets: moves.Bets, spare: int) -> None:
    """All is lost, and the same bets are tried again."""
    needed = sum(2 * ante + pair_plus for ante, pair_plus in bets.values())
    for bank in (needed + spare, 2 * needed + spare):
        moves.sit_down(seat, bets, max(1, bank))
        if moves.bets_on(seat):
            _stack_kinds(seat, ["low"] * len(bets), "pair")
            seat.press("DEAL")
            moves.finish_game(seat)
            seat.press("DEAL")


def _chips(seat: Seat, circle: str, chip: int, hundreds: int) -> None:
    """Through that hundred and back. A large chip starts from an odd stake, to pass the limit and zero."""
    hand, start = (
        1 + (hundreds + CHIPS.index(chip)) % len(HANDS),
        100 * hundreds + seat.random.randrange(chip),
    )
    moves.sit_down(seat, {hand: (start, 1) if circle == "ANTE" else (1, start)})
    moves.to_betting(seat)
    moves.select_hand(seat, hand)
    moves.select_chip(seat, chip)
    presses = 100 // chip + 1
    seat.press(*[f"{circle}_UP"] * presses, *[f"{circle}_DOWN"] * (presses + 1))


def _circle(seat: Seat, hand: int, circle: str, chip: int) -> None:
    """The next hand has bets too, and a game then shows what is on each circle."""
    bets = dict.fromkeys((hand, hand % len(HANDS) + 1), (1, 1))
    moves.sit_down(seat, bets)
    moves.place_bets(seat, bets)
    moves.select_hand(seat, hand)
    moves.select_chip(seat, chip)
    seat.press(*(f"{circle}_{way}" for way in ("UP", "DOWN", "DOWN", "DOWN", "UP", "UP", "DOWN")))
    if seat.random.random() < 0.5:
        seat.press(f"{circle}_DOWN")
    moves.play_game(seat)


def _fair_game(seat: Seat, hands: Sequence[int], between: str, play: str, game: int) -> None:
    """One of a run of games that begin and end alike, for a shuffle that is left out only then."""
    if between == "CLEAR":
        moves.to_betting(seat)
    moves.sit_down(
        seat, dict.fromkeys(HANDS[: hands[game % len(hands)]], (0, 1) if play == "Pair Plus" else (1, 0))
    )
    moves.play_game(seat, lambda _: play == "FOLD")


def _to_mid_animation(seat: Seat, paid: int) -> None:
    """With none paid, into the deal. Any of these hands wins more than all the stakes."""
    moves.sit_down(seat, {1: (1, 2), 3: (0, 2), 4: (2, 0), 5: (1, 1)})
    if seat.can_stack:
        _stack_kinds(seat, seat.random.choices(_PAYING[:2], k=4), "queen-high")
    if paid:
        moves.begin_paying(seat, paid)
    else:
        seat.begin_hand()
        seat.begin("DEAL")


def key_in_mid_animation(seat: Seat, key: str, paid: int) -> None:
    _to_mid_animation(seat, paid)
    seat.look(seat.press_seconds)
    seat.tap(key)
    moves.finish_game(seat)


def _malfunction(seat: Seat, cause: str, paid: int, delay: float) -> None:
    _to_mid_animation(seat, paid)
    seat.look(delay)
    if cause == RESET:
        seat.reset()
    else:
        seat.change_batteries()
    seat.look(pace.SLOWEST_RESPONSE)
    moves.sit_down(seat, {2: (1, 0)})
    moves.play_game(seat)


def _any_game(seat: Seat, bank: int | None, folds: int, **values: object) -> None:
    bets = {hand: each for hand in HANDS if isinstance(each := values[f"bets{hand}"], tuple)}
    moves.sit_down(seat, bets, bank)
    cards = all_different([str(values[f"card{at}"]) for at in range(18)])
    if moves.bets_on(seat):
        hands = [cards[first : first + 3] for first in range(3, len(cards), 3)]
        _play(seat, hands, cards[:3], [hand for hand in HANDS if folds >> hand - 1 & 1])


_ANY_BETS = (None, None, None, None, (1, 0), (0, 1), (1, 1), (5, 0), (0, 25), (100, 100))
_SHORT_BETS = (
    {1: (0, 1)},
    {2: (1, 0)},
    {5: (5, 5)},
    {3: (100, 0)},
    {1: (5, 0), 4: (0, 25), 5: (1, 1)},
    _BOTH,
)

SWEEPS = (
    Sweep(
        "each kind against each",
        kinds,
        "stacking",
        bets=list(_BETS),
        dealer=_KINDS,
        first=_KINDS,
    ),
    Sweep("each strength against its neighbours", against_neighbours, "stacking", dealer=LADDER),
    Sweep(
        "each strength in every order and position",
        _every_order,
        "stacking",
        turn=range(len(_TURNS)),
        group=range(_GROUPS),
    ),
    Sweep("suits", _suits, "stacking", ranks=("runs", "gaps"), suits=list(product(SUITS, repeat=3))),
    Sweep(
        "A-2-3",
        _low_aces,
        "stacking",
        dealer=("A 2 3", "A 2 3 suited", "4 5 6", "4 5 6 suited", "5 5 9"),
        turn=range(12),
    ),
    Sweep("every stake", _stakes, "stacking", stake=range(1, _STEP + 1), turn=range(3)),
    Sweep(
        "layouts of bets", _layout, "stacking", bets=list(map("".join, product("-AP", repeat=len(HANDS))))[1:]
    ),
    Sweep(
        "folds",
        _folds,
        "stacking",
        dealer=("low", "pair"),
        folded=list(product((False, True), repeat=len(HANDS))),
    ),
    Sweep(
        "five hands alike",
        _alike,
        "stacking",
        stake=(1, MAX_ON_A_CIRCLE),
        own=_KINDS,
        dealer=("low", "queen-high", "straight-flush"),
    ),
    Sweep("one hand alone", _alone, "stacking", hand=HANDS, bets=((0, 1), (1, 0), (2, 2)), own=_KINDS[:7]),
    Sweep("streaks", _streak, "stacking", own=("straight", "low"), dealer=("low", "pair"), game=range(20)),
    Sweep("carries in the bank", _bank, "stacking", bank=_BANKS, own=("low", "pair", "straight-flush")),
    Sweep("a short bank", _short_bank, "stacking", bets=_SHORT_BETS, spare=(-5, -1, 0, 1)),
    Sweep(
        "chips up to the limit",
        _chips,
        "stacking",
        circle=list(CIRCLES),
        chip=CHIPS,
        hundreds=range(MAX_ON_A_CIRCLE // 100),
    ),
    Sweep("each chip on each circle", _circle, hand=HANDS, circle=list(CIRCLES), chip=CHIPS),
    Sweep(
        "runs of fair games",
        _fair_game,
        "stacking",
        hands=((5,), (5, 3)),
        between=("DEAL", "CLEAR"),
        play=("PLAY", "FOLD", "Pair Plus"),
        game=range(12),
    ),
    Sweep("keys in mid-animation", key_in_mid_animation, "stacking", key=KEYS, paid=(0, 1, 3)),
    Sweep(
        "malfunctions in mid-animation",
        _malfunction,
        "stacking",
        cause=(RESET, "batteries"),
        paid=range(5),
        delay=(0.05, 0.3, 0.55, 0.8),
    ),
    Search(
        "any game",
        _any_game,
        "stacking",
        bank=(None, None, None, *_BANKS[::4]),
        folds=(*[0] * 16, *range(32)),
        **{f"bets{hand}": _ANY_BETS for hand in HANDS},
        **{f"card{at}": DECK for at in range(18)},
    ),
)
