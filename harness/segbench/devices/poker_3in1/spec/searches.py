"""The ranges that are too large to play whole: any cards, at any bank, bet in any way."""

from segbench import Search, Seat
from segbench.cards import DECK, all_different

from .card_sweeps import CHOICES
from .money_sweeps import CALLED, CARRY_BANKS, FOLDED, FULL_BANKS, ROUND_BANKS, SHORT_BANKS
from .stacked import Hand, play
from .terms import CARIBBEAN, DEALER, HOLDEM, LET_IT_RIDE, PLAYER, Game

_BANKS = sorted({*SHORT_BANKS, *range(300, 3000, 150), *ROUND_BANKS, *CARRY_BANKS, *FULL_BANKS})
_WORDS = (*CALLED * 8, *FOLDED)  # so that most hands come to a showdown


def _cards(count: int) -> dict[str, tuple[str, ...]]:
    return {f"card{at}": DECK for at in range(1, count + 1)}


def _play(
    seat: Seat, game: Game, bank: int, line: str, cards: dict[str, str], dealer: str | None = None
) -> None:
    play(seat, Hand(game, all_different(list(cards.values())), line, max(bank, game.stake), dealer))


def _any_holdem(
    seat: Seat, bank: int, dealer: str, hole: str, flop: str, turn: str, river: str, **cards: str
) -> None:
    _play(seat, HOLDEM, bank, f"{hole} {flop} {turn} {river}", cards, dealer)


SEARCHES = (
    Search(
        "any Hold'em hand",
        _any_holdem,
        "stacking",
        bank=_BANKS,
        dealer=(DEALER, PLAYER),
        hole=_WORDS,
        flop=_WORDS,
        turn=_WORDS,
        river=_WORDS,
        **_cards(9),
    ),
    Search(
        "any Caribbean hand",
        lambda seat, bank, **cards: _play(seat, CARIBBEAN, bank, "c", cards),
        "stacking",
        bank=_BANKS,
        **_cards(10),
    ),
    Search(
        "any Let It Ride hand",
        lambda seat, bank, choices, **cards: _play(seat, LET_IT_RIDE, bank, choices, cards),
        "stacking",
        bank=_BANKS,
        choices=CHOICES,
        **_cards(5),
    ),
)
