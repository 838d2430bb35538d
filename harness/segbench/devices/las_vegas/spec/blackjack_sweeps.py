"""Ranges of blackjack hands, which need stacking. None holds an expected result."""

from collections.abc import Sequence

from segbench import Search, Seat, Sweep
from segbench.cards import RANKS, ranks_totalling

from ..reader import PLAYERS, SEATS
from .players import WALLET_EDGES, Players
from .stacked import blackjack

_Total = tuple[int, bool]  # and whether an ace counts 11 in it
_TOTALS = [*((total, False) for total in range(4, 22)), *((total, True) for total in range(12, 22))]
_DEALERS_TOTALS = [*((total, False) for total in range(17, 27)), *((total, True) for total in range(17, 22))]
_DRAWING_TOTALS = [each for each in _TOTALS if each[0] < 17 or each == (17, True)]
_HALF = len(_TOTALS) // 2
# What a player is dealt and does. The dealer has 18, unless he has one of his other hands.
_FATES = {
    "natural": "A K",
    "21": "7 4 Q",
    "18": "10 8",
    "17": "J 7",
    "bust": "9 6 K",
    "doubles to 20": "6 5 9: D",
    "doubles to 18": "7 3 8: D",
    "doubles to 12": "5 4 3: D",
}
_DEALERS_HANDS = {"18": "Q 8", "bust": "J 6 9", "21": "2 9 10", "natural": "A Q", "natural, ace up": "J A"}
_OUTCOMES = ("natural", "21", "18", "17", "bust", "doubles to 20", "doubles to 12")


def _for_any_bets(seat: Seat, dealer: str, hands: Sequence[str], players: Sequence[str] = PLAYERS) -> None:
    Players(seat).be_flush(*players)
    bets = [seat.random.randint(1, seat.random.choice((9, 9, 9, 99, 99, 499))) for _ in hands]
    blackjack(seat, dealer, hands, bets)


def _ranks(seat: Seat, total: _Total, count: int | None = None, stops_at: int = 22) -> str:
    return " ".join(ranks_totalling(seat.random, *total, count=count, stops_at=stops_at))


def _in_any_order(seat: Seat, *hands: str) -> list[str]:
    return seat.random.sample(hands, len(hands))


def _totals(seat: Seat, players: tuple[_Total, _Total], dealer: _Total) -> None:
    hands = _in_any_order(seat, *(_ranks(seat, total) for total in players))
    _for_any_bets(seat, _ranks(seat, dealer, stops_at=17), hands)


def _next_card(seat: Seat, totals: tuple[_Total, _Total, _Total], card: str) -> None:
    """One of the players cannot go bust, so the dealer takes his card too."""
    his, *theirs = totals
    card = seat.random.choice(RANKS[9:]) if card == "10" else card
    hands = _in_any_order(seat, *(f"{_ranks(seat, total)} {card}" for total in theirs))
    _for_any_bets(seat, f"{_ranks(seat, his, stops_at=17)} {card}", hands)


def _holdings() -> list[tuple[_Total, _Total, _Total]]:
    safe = [each for each in _TOTALS if each[0] <= 11 or each[1]]
    risky = [each for each in _TOTALS if each not in safe]
    return [(his, safe[at % len(safe)], risky[at % len(risky)]) for at, his in enumerate(_DRAWING_TOTALS)]


def _opening(seat: Seat, first: str, second: str) -> None:
    """Both players try to double on these, and the dealer has the next ranks up."""
    his = " ".join(RANKS[(RANKS.index(rank) + 1) % len(RANKS)] for rank in (first, second))
    _for_any_bets(seat, his, [f"{first} {second}: D", f"{second} {first}: D"])


def _fates(seat: Seat, dealer: str, p1: str, p2: str) -> None:
    _for_any_bets(seat, _DEALERS_HANDS[dealer], [_FATES[p1], _FATES[p2]])


def _alone(seat: Seat, player: str, dealer: str, fate: str) -> None:
    _for_any_bets(seat, _DEALERS_HANDS[dealer], [_FATES[fate]], [player])


def _aces(seat: Seat, aces: int, total: int, first: bool) -> None:
    """The dealer has so many, and then a player, with one card that makes the soft total."""
    ranks = ["A"] * aces
    ranks.insert(aces if first else 0, str(total - 10 - aces))
    hand = " ".join(ranks)
    for dealer, *hands in ((hand, "K Q", "10 8"), ("10 9", *_in_any_order(seat, hand, "K Q"))):
        _for_any_bets(seat, dealer, hands)


def _long_hand(seat: Seat, whose: str, cards: int, total: _Total) -> None:
    if whose in PLAYERS:
        hands = [_ranks(seat, total, cards), "10 J"]
        _for_any_bets(seat, "K Q", hands if whose == "p1" else hands[::-1])
    else:
        _for_any_bets(seat, _ranks(seat, total, cards, stops_at=17), ["K Q", "10 9"])


def _stakes(seat: Seat, wallets: Sequence[int], bet: int, dealer: str, hands: Sequence[str]) -> None:
    players = Players(seat)
    players.sit_down(*wallets)
    blackjack(seat, dealer, hands, [min(bet, wallet) for wallet in wallets])
    players.go_on_if_anyone_is_out()


def _wallet(seat: Seat, wallet: int, bet: int, winner: str) -> None:
    hands = [_FATES["21"], _FATES[seat.random.choice(("17", "bust"))]]
    _stakes(seat, (wallet, wallet), bet, "Q 8", hands if winner == "p1" else hands[::-1])


def _bet(seat: Seat, bet: int, fate: str) -> None:
    Players(seat).be_flush(enough=2 * bet)
    blackjack(seat, "Q 8", [_FATES[fate]] * 2, [bet, bet])


def _double_on_little(seat: Seat, bet: int, short: str) -> None:
    """One is a dollar short of twice his bet, and the other has just enough."""
    hands = _in_any_order(seat, _FATES["doubles to 20"], _FATES["doubles to 12"])
    _stakes(seat, [2 * bet - (player == short) for player in PLAYERS], bet, "Q 8", hands)


def _any_hand(seat: Seat, wallet: int, bet: int, p1: _Total, p2: str, dealer: _Total) -> None:
    hands = _in_any_order(seat, _ranks(seat, p1), _FATES[p2])
    _stakes(seat, (wallet, wallet), bet, _ranks(seat, dealer, stops_at=17), hands)


BLACKJACK_SWEEPS = (
    Sweep(
        "each total against the dealer's",
        _totals,
        "stacking",
        players=list(zip(_TOTALS[:_HALF], _TOTALS[_HALF:], strict=True)),
        dealer=_DEALERS_TOTALS,
    ),
    Sweep("each card on each total", _next_card, "stacking", totals=_holdings(), card=RANKS[:10]),
    Sweep("the first two cards", _opening, "stacking", first=RANKS, second=RANKS),
    Sweep(
        "two players' fates",
        _fates,
        "stacking",
        dealer=list(_DEALERS_HANDS)[:3],
        p1=list(_FATES),
        p2=list(_FATES),
    ),
    Sweep(
        "the dealer's natural",
        _fates,
        "stacking",
        dealer=list(_DEALERS_HANDS)[3:],
        p1=_OUTCOMES[:2],
        p2=_OUTCOMES[:2],
    ),
    Sweep(
        "one player's fate", _alone, "stacking", player=PLAYERS, dealer=list(_DEALERS_HANDS), fate=_OUTCOMES
    ),
    Sweep(
        "long hands",
        _long_hand,
        "stacking",
        whose=SEATS,
        cards=range(5, 11),
        total=((19, False), (21, True), (22, False)),
    ),
    Sweep("many aces", _aces, "stacking", aces=(2, 3, 4), total=(16, 19, 21), first=(True, False)),
    Sweep("wallets in blackjack", _wallet, "stacking", wallet=WALLET_EDGES, bet=(1, 999), winner=PLAYERS),
    Sweep("bets against outcomes", _bet, "stacking", bet=(1, 5, 10, 55, 100, 256, 500, 999), fate=_OUTCOMES),
    Sweep(
        "doubling on little", _double_on_little, "stacking", bet=(1, 5, 30, 50, 128, 500, 999), short=PLAYERS
    ),
    Search(
        "any hand of blackjack",
        _any_hand,
        "stacking",
        wallet=range(1, 100_000),
        bet=range(1, 1000),
        p1=_TOTALS,
        p2=list(_FATES),
        dealer=_DEALERS_TOTALS,
    ),
)
