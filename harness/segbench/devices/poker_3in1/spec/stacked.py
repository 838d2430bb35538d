"""Directed play that chooses the cards and the bank. It holds no expected results."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import cycle

from segbench import Procedure
from segbench.cards import DECK, strength
from segbench.devices.poker_3in1.spec.cases import CARIBBEAN_DUELS, HANDS, HOLDEM_DUELS
from segbench.devices.poker_3in1.spec.gambler import COMFORTABLE_BANK, Gambler, Style
from segbench.devices.poker_3in1.spec.switches import let_it_sleep
from segbench.devices.poker_3in1.spec.terms import (
    ANTE,
    CALL,
    CARIBBEAN,
    CHECK,
    FOLD,
    HOLDEM,
    LET_IT_RIDE,
    PULL,
    RAISE,
    RIDE,
    Game,
    House,
)

_RICH = 100 * ANTE
_ROYAL_FLUSH, _NOTHING = "10S JS QS KS AS", "2S 4H 7D 9C JS"
_NUTS_FOR_THE_COMPUTER, _NUTS_FOR_THE_PLAYER = "7C 2D AS AH AD AC KS 9H 4D", "AS AH KD KC AD AC KS 9H 4D"


def stacked_procedures(gambler: Gambler, house: House) -> list[Procedure]:
    listed: list[tuple[str, list[str], Callable[[Gambler], None]]] = [
        ("Hold'em showdowns", ["holdem", "hands", "result.tie", "display.classes"], _holdem_showdowns),
        ("raising wars", ["holdem"], _raising_wars),
        ("the Caribbean pay table", ["caribbean"], _caribbean_odds),
        ("Caribbean showdowns", ["caribbean", "hands"], _caribbean_showdowns),
        ("the Let It Ride pay table", ["ride", "hands"], _ride_odds),
        ("banks at the edge of a bet", ["bank"], _short_banks),
        ("carries and the largest bank", ["bank", "result"], partial(_large_banks, house=house)),
        ("sleep in mid-count", ["sleep"], _sleep_in_mid_count),
    ]
    return [Procedure(name, aims, partial(run, gambler), "stacking") for name, aims, run in listed]


def _play(
    gambler: Gambler, game: Game, cards: str, style: Style | None = None, bank: int | None = None
) -> None:
    seat = gambler.seat
    gambler.sit_at(game, least_bank=0)
    if bank or seat["bank"] < 2 * COMFORTABLE_BANK:
        seat.set_bank(bank or _RICH)
    seat.stack(cards)
    gambler.play(style)

    def any_hand() -> None:
        gambler.sit_at(game)
        gambler.play()

    seat.use_up_stacked_cards(any_hand)


def _holdem_showdowns(gambler: Gambler) -> None:
    for one, other, board in HOLDEM_DUELS:
        _play(gambler, HOLDEM, f"{one} {other} {board}")
        _play(gambler, HOLDEM, f"{other} {one} {board}")


def _raising_wars(gambler: Gambler) -> None:
    """A computer with good cards is likely to raise back."""
    for cards in (_NUTS_FOR_THE_COMPUTER, _NUTS_FOR_THE_PLAYER):
        for keys in ([RAISE, CHECK, CALL], [RAISE, CHECK, CALL], [CHECK, RAISE, CALL], [CHECK, RAISE, CALL]):
            _play(gambler, HOLDEM, cards, partial(list, [*keys, FOLD]), bank=_RICH)


def _caribbean_odds(gambler: Gambler) -> None:
    for hand in HANDS:
        _play(gambler, CARIBBEAN, f"{hand} {_poor_qualifier(hand.split())}")


def _poor_qualifier(taken: Sequence[str]) -> str:
    """Ace-king high if those are left, and otherwise a low pair."""

    def first_free(*ranks: str) -> list[str]:
        cards: list[str] = []
        for rank in ranks:
            free = [card for card in DECK if card[:-1] == rank and card not in (*taken, *cards)]
            cards += sorted(free, key=lambda card: any(card[-1] == each[-1] for each in cards))[:1]
        return cards

    hands = (first_free("A", "K", "8", "7", "6"), first_free("6", "6", "7", "8", "9"))
    return " ".join(min((hand for hand in hands if len(hand) == 5), key=strength))


def _caribbean_showdowns(gambler: Gambler) -> None:
    for one, other in CARIBBEAN_DUELS:
        _play(gambler, CARIBBEAN, f"{one} {other}")
        _play(gambler, CARIBBEAN, f"{other} {one}")


def _ride_odds(gambler: Gambler) -> None:
    """Every hand rides, and then comes again in another order with some bets pulled."""
    for hand in HANDS:
        _play(gambler, LET_IT_RIDE, hand)
    for hand, choices in zip(HANDS, cycle([(PULL, PULL), (PULL, RIDE), (RIDE, PULL)])):
        _play(gambler, LET_IT_RIDE, " ".join(reversed(hand.split())), _in_turn(choices))


def _in_turn(keys: Sequence[str]) -> Style:
    """It never runs out, since a faulty unit may offer more choices than the game has."""
    turns = cycle(keys)
    return lambda: [next(turns)]


def _short_banks(gambler: Gambler) -> None:
    for bank in (50, 99, 100, 149, 150, 199, 200):
        _play(gambler, HOLDEM, _NUTS_FOR_THE_COMPUTER, lambda: [RAISE, CALL, CHECK, FOLD], bank)
        _play(gambler, CARIBBEAN, f"{_NOTHING} AH AD 3C 5S 8H", bank=bank)
    for bank in (150, 299, 300):
        _play(gambler, LET_IT_RIDE, _NOTHING, bank=bank)


def _large_banks(gambler: Gambler, house: House) -> None:
    seat = gambler.seat
    for bank in (9_950, 99_950, house.largest_bank - ANTE):
        gambler.sit_at(LET_IT_RIDE)
        seat.set_bank(bank)
        seat.stack("10S 10H 4D 3C 2D")
        gambler.play(take=False)
        seat.settle()
    for bank in (100_000, house.largest_bank - 1000, house.largest_bank):
        _play(gambler, LET_IT_RIDE, _ROYAL_FLUSH, bank=bank)
    gambler.to_menu()


def _sleep_in_mid_count(gambler: Gambler) -> None:
    seat = gambler.seat
    gambler.sit_at(LET_IT_RIDE)
    seat.stack(_ROYAL_FLUSH)
    gambler.play(take=False)
    let_it_sleep(gambler)
    gambler.take()
    gambler.to_menu()
