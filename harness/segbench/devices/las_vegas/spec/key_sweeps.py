"""Ranges of play that need only keys, and so run on a bench too. None holds an expected result."""

from collections.abc import Sequence
from itertools import permutations, product

from segbench import Seat, Sweep

from ..reader import GAMES, PLAYERS
from .keypads import DIGITS, KEYS
from .players import AMPLE, POKER, WALLET_EDGES, Players

_SEATINGS = (PLAYERS, ("p1",), ("p2",))
_DISCARDS = ["".join(keys) for count in range(4) for keys in permutations("12345", count)]
_IDLE_KEYS = {
    "hitting": (*"0123456", "CLEAR", "DROP", "VIEW"),
    "discarding": (*"06789", "CLEAR", "VIEW"),
    "betting": ("CLEAR", "0", "VIEW"),
}
# The deck is judged from hands that follow each other, and short ones tell less.
_RUNS = [game for game, hands in zip(GAMES, (14, 8, 14, 60), strict=True) for _ in range(hands)]


def _typing_wallets(seat: Seat, first: str, cleared_after: int) -> None:
    """They type at once, and try to change their wallets afterwards."""
    players, start = Players(seat), DIGITS.index(first)
    players.start_afresh()
    order = seat.random.sample(PLAYERS, 2)
    for place in range(cleared_after + 7):
        for shift, player in enumerate(order):
            digit = DIGITS[(start + 3 * place + 5 * shift) % len(DIGITS)]
            players.press("CLEAR" if place == cleared_after else digit, player=player)
    players.press("ENTER", "CLEAR", first, "ENTER", player=order[0])
    players.finish()
    players.press("CLEAR", "0", "9", player=order[1])


def _next_game(seat: Seat, last: str, ending: str, key: str) -> None:
    players = Players(seat)
    players.be_flush()
    players.play(last, "DROP DROP" if ending == "early" and last != "blackjack" else "")
    players.start(key, seat.random.choice(PLAYERS))
    players.go_on("" if seat["game"] == "blackjack" else "VIEW ENTER DROP DROP")


def _same_game(seat: Seat, game: str) -> None:
    players = Players(seat)
    players.be_flush()
    players.play("same" if seat["game"] == game else game)


def _idle_keys(seat: Seat, seated: Sequence[str], game: str) -> None:
    """At each question, all the other's keys and those of his own that do not answer it."""
    players = Players(seat)
    players.be_flush(*seated)
    players.start(game)
    for screen in players.questions():
        asked, other = players.asked, players.other
        players.press(*_IDLE_KEYS[screen], player=asked)
        players.press(*seat.random.sample(KEYS, len(KEYS)), player=other)
        if players.is_asked(asked, screen):
            players.stay_in()


def _blackjack_limits(seat: Seat, wallet: int) -> None:
    players = Players(seat)
    players.sit_down(wallet, wallet)
    players.start("blackjack")
    bets = [0, 1000, 1001, 9999, *(wallet + over for over in (1, 9, 100) if wallet < 999), min(wallet, 999)]
    for player in PLAYERS:
        players.try_amounts(player, bets)
    players.finish()


def _poker_limits(seat: Seat, wallet: int, player: str, owed: int) -> None:
    """P1 opens and P2 answers before the dealer can change the sums."""
    players = Players(seat)
    players.sit_down(*(wallet if each == player else AMPLE for each in PLAYERS))
    players.start("draw")
    if player == "p2" or owed:
        players.do(f"${owed}" if player == "p2" else f"ENTER ${owed}")
    spare = max(0, players.wallet - (seat["amount"] or 0))
    too_much = [100, 101, 900, 1000, 1001, *(spare + over for over in (1, 10) if spare < 99)]
    players.try_amounts(player, [*too_much, min(spare, 99)])
    players.go_on("$1 DROP DROP")


def _moves(seat: Seat, game: str, moves: Sequence[str]) -> None:
    players, random = Players(seat), seat.random
    players.be_flush()
    players.start(game)
    steps = {"stay": "ENTER", "drop": random.choice(("DROP", "4 DROP")), "raise": f"${random.randint(1, 12)}"}
    for _ in range(random.choice({"stud5": (0, 2, 4, 6), "stud7": (0, 2, 4, 6, 8), "draw": (0, 4)}[game])):
        if seat.screen in ("betting", "discarding"):
            players.stay_in()
    players.go_on(" ".join(steps[move] for move in moves))


def _discards(seat: Seat, keys: str) -> None:
    """Each sees his cards before and after. One of them hesitates first."""
    players, random = Players(seat), seat.random
    players.be_flush(*random.choice((PLAYERS,) * 8 + _SEATINGS))
    players.start("draw")
    one, two = random.sample("12345", 2)
    hesitations = ["", random.choice((f"{one} CLEAR", f"{one} {two} CLEAR", f"{one} {one} {one} VIEW CLEAR"))]
    for hesitation in random.sample(hesitations, 2):
        if players.stay_in_until(screen="discarding"):
            player = players.asked
            for key in ["VIEW", *hesitation.split(), *keys[:1], *keys, "ENTER"]:
                if players.is_asked(player, "discarding"):
                    players.press(key)
    players.go_on("VIEW")


KEY_SWEEPS = (
    Sweep("typing wallets", _typing_wallets, first=DIGITS, cleared_after=(1, 3, 5)),
    Sweep(
        "one game after another",
        _next_game,
        last=GAMES,
        ending=("early", "late"),
        key=(*GAMES, "choice", "same"),
    ),
    Sweep("the same game on and on", _same_game, game=_RUNS),
    Sweep("idle keys at every question", _idle_keys, seated=_SEATINGS, game=GAMES),
    Sweep("the limits in blackjack", _blackjack_limits, wallet=WALLET_EDGES),
    Sweep(
        "the limits in poker",
        _poker_limits,
        wallet=(1, 11, 51, 100, 101, 199, 10_001),
        player=PLAYERS,
        owed=(0, 9, 99),
    ),
    Sweep("orders of moves", _moves, game=POKER, moves=list(product(("stay", "raise", "drop"), repeat=3))),
    Sweep("discards", _discards, keys=_DISCARDS),
)
