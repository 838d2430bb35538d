"""Play without stacking: at random, or in a style that suits a clause that has not been reached."""

from dataclasses import dataclass, replace

from segbench.cards import hard_total, total

from ..reader import PLAYERS
from .keypads import DIGITS, KEYS
from .players import AMPLE, POKER, Players

_WALLETS = (0, 0, 1, 2, 7, 30, 100, 150, 500, 1000, 2500, 9999, 99_900, 99_999)


@dataclass(frozen=True)
class Style:
    """The numbers are chances."""

    games: tuple[str, ...] = (*POKER, "blackjack", "blackjack", "choice", "same")
    wallets: tuple[int, int] | None = None  # None for any
    raises: float = 0.25
    drops: float = 0.06
    doubles: float = 0.3
    stakes_most: float = 0.08
    mischief: float = 0.12


_PLAIN = Style(wallets=(AMPLE, AMPLE), raises=0, drops=0, stakes_most=0, mischief=0)
_BLACKJACK = replace(_PLAIN, games=("blackjack",), doubles=0.7)
_SHOWDOWN = replace(_PLAIN, games=("stud7",))
_STYLES = {
    "double.wallet": replace(_BLACKJACK, wallets=(90, 90), stakes_most=1, doubles=1),
    "hole.": replace(_PLAIN, games=("draw",), wallets=(3, 0), raises=0.3),
    "dealer.": replace(_PLAIN, games=POKER, raises=0.4),
    "equal.high-card": replace(_PLAIN, games=("stud5",)),
    "stud": replace(_PLAIN, games=("stud5", "stud7")),
    **dict.fromkeys(("rank.", "equal.", "deck.full", "one-winner"), _SHOWDOWN),
    **dict.fromkeys(("blackjack.", "double.", "face.", "deck.", "natural", "dealer-hits"), _BLACKJACK),
}


def play_a_hand(players: Players, wanted: frozenset[str]) -> None:
    aim = players.seat.random.choice(sorted(wanted)) if wanted else ""
    style = next((style for start, style in _STYLES.items() if aim.startswith(start)), Style())
    _Gamblers(players, style).play()


class _Gamblers:
    def __init__(self, players: Players, style: Style) -> None:
        self._players, self._style = players, style
        self._seat, self._random = players.seat, players.seat.random

    def _chance(self, chance: float) -> bool:
        return self._random.random() < chance

    def play(self) -> None:
        players, seat = self._players, self._seat
        players.come_to_ready()
        self._find_money()
        game = self._random.choice(self._style.games)
        if game == "same" and not seat["game"]:
            game = "choice"
        players.start(game, self._random.choice(players.solvent))
        self._look_first()
        for screen in players.questions():
            if self._chance(self._style.mischief):
                self._misbehave()
            elif screen == "hitting":
                self._hit_or_stand()
            elif seat["game"] == "blackjack":
                self._stake()
            elif self._chance(self._style.drops):
                players.press("DROP")
            elif screen == "discarding":
                players.press(self._random.choice(("1", "2", "3", "4", "5", "ENTER", "ENTER")))
            else:
                self._bet_or_call()

    def _look_first(self) -> None:
        """Or else a soak would have no hand of draw to count."""
        if (self._seat["game"], self._seat.screen) == ("draw", "betting"):
            self._players.press("VIEW")

    def _find_money(self) -> None:
        players, wallets = self._players, self._style.wallets
        if wallets == (AMPLE, AMPLE):
            players.be_flush()
        elif wallets:
            players.sit_down(*wallets)
        elif self._seat.screen != "choosing" or self._chance(0.08):
            some = self._random.choice(_WALLETS[2:]), self._random.choice(_WALLETS)
            players.sit_down(*self._random.sample(some, 2))
        if not players.solvent:
            players.be_flush()

    def _misbehave(self) -> None:
        players, seat, random = self._players, self._seat, self._random
        stray = players.key(random.choice(KEYS), random.choice(PLAYERS))
        trick = random.random()
        if trick < 0.3:
            players.press("VIEW", player=random.choice(PLAYERS))
        elif trick < 0.35:
            seat.look()
        elif trick < 0.38 and stray.endswith("VIEW"):
            players.hold_disc()
        elif trick < 0.38:
            seat.keep_down(stray)
        elif trick < 0.45:
            seat.begin(players.key("ENTER"))
            seat.look(random.uniform(0.01, 0.5))
            seat.begin(stray)
        elif trick < 0.55 and seat.screen == "betting":  # elsewhere they could begin another hand
            players.press(*random.choices(DIGITS, k=random.randint(1, 5)), "CLEAR")
        else:
            seat.press(stray)

    def _stake(self) -> None:
        wallet, random = self._players.wallet, self._random
        if self._chance(self._style.stakes_most):
            stake = random.choice((wallet, wallet + 1, wallet // 2, wallet // 2 + 1, 999, 1000))
        else:
            stake = random.randint(min(2, wallet), min(wallet, random.choice((9, 9, 999))))
        self._players.enter(stake)

    def _hit_or_stand(self) -> None:
        cards = self._players.cards
        if self._chance(self._style.doubles * (1 if hard_total(cards) <= 11 else 0.1)):
            self._players.press("double")
            if self._seat.screen != "hitting" or self._players.cards != cards:
                return
        self._players.press("hit" if total(cards) < self._random.randint(12, 20) else "stand")

    def _bet_or_call(self) -> None:
        players, random = self._players, self._random
        if not self._chance(self._style.raises):
            players.press("ENTER")
        elif self._chance(self._style.stakes_most):
            spare = max(0, players.wallet - (self._seat["amount"] or 0))
            players.enter(random.choice((spare, spare + 1, 0, 99, 100)))
        else:
            players.enter(random.randint(1, random.choice((9, 9, 99))))
