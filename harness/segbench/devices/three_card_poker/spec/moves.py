"""Steps that all play is made of. They go by the glass, so that they suit any lawful unit."""

from collections.abc import Callable, Mapping, Sequence

from segbench import Seat, Stuck, pace
from segbench.cards import DECK

from ..reader import CHIPS, HANDS
from . import table
from .deal_order import DealOrder
from .table import CIRCLES

Bets = Mapping[int, tuple[int, int]]  # by hand: the ante and Pair Plus
Folds = Callable[[int], bool]
_FIELDS = [(hand, f"ante{hand}", f"pair_plus{hand}") for hand in HANDS]
_RICH = 50_000
_MAX_CHIPS = 30  # of one size, on or off one circle


def finish_game(seat: Seat, folds: Folds = lambda hand: False) -> None:
    for _ in range(len(HANDS) + 1):
        if seat.settle() != "deciding":
            return
        before = seat.state
        seat.press("FOLD" if folds(seat["selected"]) else "PLAY")
        if seat.state == before:  # the bank may be too short to play
            seat.press("FOLD")
    raise Stuck("the game never ends")


def to_betting(seat: Seat) -> None:
    finish_game(seat)
    for key in ("CLEAR", "DEAL"):
        if seat.screen != "betting" and (key == "CLEAR" or seat.screen == "game_over"):
            seat.press(key)
    if seat.screen != "betting" or not (seat["bank"] or table.staked(seat)):
        seat.change_batteries()
    if seat.screen != "betting":
        raise Stuck("it does not come to betting")


def select_hand(seat: Seat, hand: int) -> None:
    if seat["selected"] != hand:
        seat.press(f"HAND{hand}")


def select_chip(seat: Seat, chip: int) -> bool:
    for _ in CHIPS:
        if (now := seat["chip"] or 0) == chip:
            return True
        seat.press("CHIP_UP" if now < chip else "CHIP_DOWN")
        if seat["chip"] == now:
            break
    return False


def bets_on(seat: Seat) -> Bets:
    stakes = {hand: (seat[ante], seat[pair_plus]) for hand, ante, pair_plus in _FIELDS}
    return {hand: each for hand, each in stakes.items() if each != (0, 0)}


def place_bets(seat: Seat, bets: Bets) -> None:
    """Or as much of them as the unit will take."""
    to_betting(seat)
    if bets_on(seat) not in ({}, bets):
        seat.press("CLEAR")
    for hand in {**bets, **bets_on(seat)}:
        stakes = dict(zip(CIRCLES, bets.get(hand, (0, 0)), strict=True))
        if bets_on(seat).get(hand, (0, 0)) == tuple(stakes.values()):
            continue
        select_hand(seat, hand)
        for chip in reversed(CHIPS):
            for circle, stake in stakes.items():
                _move_chips(seat, hand, circle, stake, chip)


def _move_chips(seat: Seat, hand: int, circle: str, stake: int, chip: int) -> None:
    field = f"{CIRCLES[circle]}{hand}"
    for _ in range(_MAX_CHIPS):
        now = seat[field] or 0
        if abs(stake - now) < chip or not select_chip(seat, chip):
            return
        select_hand(seat, hand)
        seat.press(f"{circle}_{'UP' if stake > now else 'DOWN'}")
        if (seat[field] or 0) == now:
            return


def sit_down(seat: Seat, bets: Bets, bank: int | None = None) -> None:
    """Leaves these bets ready for DEAL. With no `bank`, it stacks one only if there is too little or much."""
    finish_game(seat)
    needed = sum(2 * ante + pair_plus for ante, pair_plus in bets.values())
    if bank is None and seat.can_stack and not needed <= (seat["bank"] or 0) < table.LARGEST_BANK - _RICH:
        bank = _RICH
    if bank is not None:
        place_bets(seat, {})
        seat.set_bank(bank)
    elif needed > (seat["bank"] or 0):
        seat.change_batteries()
    if bets_on(seat) != bets or seat.screen == "game_over":
        place_bets(seat, bets)


def stack(seat: Seat, hands: Sequence[Sequence[str]], dealer: Sequence[str]) -> None:
    """For the hands that have bets, from hand 1 up."""
    dealt = dict(zip(bets_on(seat), hands, strict=False))
    spare = next(card for card in DECK if not any(card in each for each in (dealer, *hands)))
    seat.stack(seat.watch(DealOrder).order.cards(dealt, dealer, burnt=spare))


def begin_deal(seat: Seat) -> None:
    """Returns at the first choice, or as the paying begins. A unit may want its bets placed again."""
    seat.settle()
    bets, was_betting = bets_on(seat), seat.screen == "betting"
    seat.begin_hand()
    if not _deals(seat):
        if not was_betting:
            place_bets(seat, bets)
        if was_betting or not _deals(seat):
            raise Stuck("DEAL does not deal")


def _deals(seat: Seat) -> bool:
    before = seat.state
    seat.begin("DEAL")
    seat.wait_until(lambda: seat["ready"] or seat.screen == "paying", pace.LONGEST_ANIMATION)
    if seat.screen != "paying":
        seat.settle()
    return seat.screen != "betting" and seat.state != before


def play_game(seat: Seat, folds: Folds = lambda hand: False) -> None:
    begin_deal(seat)
    finish_game(seat, folds)


def begin_paying(seat: Seat, place: int) -> None:
    """Plays every hand, and returns as that many of them have been paid or are being."""
    begin_deal(seat)
    for _ in HANDS:
        if seat.screen == "deciding":
            seat.begin("PLAY")
            seat.wait_until(lambda: seat["ready"] or seat.screen == "paying", pace.LONGEST_ANIMATION)
    seat.wait_until(
        lambda: seat["ready"] or sum(seat[f"paid{hand}"] is not None for hand in HANDS) >= place,
        pace.LONGEST_ANIMATION,
    )
