"""The two players' hands on their keypads. They judge nothing."""

from collections.abc import Iterator, Sequence

from segbench import Seat, Stuck
from segbench.cards import DECK

from ..reader import PLAYERS
from .blackjack import MAX_BET
from .keypads import DEALERS_CHOICE, DOUBLE, GAME_OF_KEY, HIT, SAME_GAME, STAND

AMPLE, ENOUGH = 5000, 1000  # a wallet to sit down with, and one that is good for another hand
IN_A_HAND = ("betting", "hitting", "discarding")
STUDS = ("stud5", "stud7")
POKER = (*STUDS, "draw")
# Where a digit carries, where a nibble or a byte would, where a sign may be kept, and at the top.
WALLET_EDGES = (1, 2, 9, 10, 16, 99, 100, 256, 999, 1000, 1009, 9_999, 10_000, 49_999, 65_536, 99_000, 99_999)
_KEY_NAMED = {game: key for key, game in GAME_OF_KEY.items()}
_KEY_NAMED |= {"choice": DEALERS_CHOICE, "same": SAME_GAME, "hit": HIT, "double": DOUBLE, "stand": STAND}
_MAX_MOVES = 300


class Players:
    def __init__(self, seat: Seat) -> None:
        self.seat = seat

    @property
    def solvent(self) -> list[str]:
        return [player for player in PLAYERS if (self.seat[f"{player}_wallet"] or 0) > 0]

    @property
    def asked(self) -> str:
        """The player whose turn it is, or else the first who may answer."""
        if self.seat.settle() == "choosing":
            return next(iter(self.solvent), "p1")
        return "p2" if self.seat["turn"] == "p2" else "p1"

    @property
    def other(self) -> str:
        return "p2" if self.asked == "p1" else "p1"

    @property
    def wallet(self) -> int:
        """What the player who is asked can spend."""
        return max(0, int(self.seat[f"{self.asked}_wallet"] or 0))

    @property
    def cards(self) -> list[str]:
        """Those that the player who is asked has face up."""
        return [card for card in self.seat[self.asked] if card in DECK]

    def is_asked(self, player: str, screen: str) -> bool:
        return (self.seat.settle(), self.seat["turn"]) == (screen, player)

    def loner(self) -> str:
        """One player, and seldom another than is playing alone now, since that takes a restart."""
        is_kept = len(self.solvent) == 1 and self.seat.random.random() < 0.95
        return self.solvent[0] if is_kept else self.seat.random.choice(PLAYERS)

    def key(self, name: str, player: str | None = None) -> str:
        return f"{player or self.asked}_{_KEY_NAMED.get(name, name)}".upper()

    def press(self, *names: str, player: str | None = None) -> None:
        player = player or self.asked
        self.seat.press(*(self.key(name, player) for name in names))

    def enter(self, amount: int, player: str | None = None) -> None:
        seat, player = self.seat, player or self.asked
        before = seat.state
        self.press(*str(amount), "ENTER", player=player)
        changes = sum(old != new for old, new in zip(before, seat.state, strict=True))
        if changes == 1 and self.is_asked(player, "betting") and seat[f"{player}_bet"] == amount:
            self.press("CLEAR")  # the unit keeps the digits of a bet that it has refused

    def try_amounts(self, player: str, amounts: Sequence[int]) -> None:
        """Until one is taken."""
        pot = self.seat["pot"]
        for amount in amounts:
            if self.is_asked(player, "betting") and self.seat["pot"] == pot:
                self.enter(amount)

    def hold_disc(self) -> None:
        disc = self.key("VIEW")
        self.seat.unit.hold(disc)
        try:
            self.seat.look()
        finally:
            self.seat.unit.release(disc)
        self.seat.look(self.seat.press_seconds)

    def start_afresh(self) -> None:
        """Leads to WALLET?, with nothing typed."""
        seat = self.seat
        seat.settle()
        nothing_typed = (seat["turn"], seat["p1_wallet"], seat["p2_wallet"]) == ("both", 0, 0)
        if seat.screen != "title" and not nothing_typed:
            seat.reset()
        if seat.screen == "title":
            seat.look(2 * seat.press_seconds)  # a key that comes as the unit starts may not count
            self.press("VIEW", player=seat.random.choice(PLAYERS))

    def sit_down(self, *wallets: int) -> None:
        seat, order = self.seat, list(zip(PLAYERS, wallets, strict=True))
        self.start_afresh()
        for player, wallet in seat.random.sample(order, 2) if seat["turn"] == "both" else order:
            self.enter(wallet, player)
        if seat.screen != "choosing" or not self.solvent:
            raise Stuck("it does not take the wallets")

    def be_flush(self, *players: str, enough: int = ENOUGH) -> None:
        """Sees that just these players are in, by default both, with money to spare."""
        seat, wanted = self.seat, list(players or PLAYERS)
        ready = seat.settle() == "choosing" and self.solvent == wanted
        if not ready or any(seat[f"{player}_wallet"] < enough for player in wanted):
            self.sit_down(*(max(AMPLE, enough) if player in wanted else 0 for player in PLAYERS))

    def start(self, game: str, player: str | None = None) -> None:
        self.seat.begin_hand()
        self.press(game, player=player)

    def questions(self) -> Iterator[str]:
        """The screen of each question until the hand is over."""
        for _ in range(_MAX_MOVES):
            if (screen := self.seat.settle()) not in IN_A_HAND:
                return
            yield screen
        raise Stuck("the hand does not end")

    def finish(self) -> None:
        """Plays the hand out with no more risk than it takes to stay in."""
        for _ in self.questions():
            self.stay_in()

    def come_to_ready(self) -> None:
        """From any wait, and keeping what has been typed, so that any harm done to it shows."""
        self.finish()
        for player in PLAYERS:
            if self.seat.settle() == "wallet" and self.seat["turn"] in (player, "both"):
                self.press("5", "ENTER", player=player)

    def stay_in(self) -> None:
        if self.seat.screen == "hitting":
            self.press("stand")
        elif self.seat["game"] == "blackjack":
            typed = self.seat[f"{self.asked}_bet"]
            self.press(*(() if 0 < typed <= min(self.wallet, MAX_BET) else ("CLEAR", "1")), "ENTER")
        else:
            before = self.seat.state
            self.press("ENTER")
            if self.seat.state == before:  # digits that it will not take
                self.press("CLEAR")

    def stay_in_until(self, **fields: str) -> bool:
        """False if the hand ends first."""
        for _ in self.questions():
            if all(self.seat[name] == value for name, value in fields.items()):
                return True
            self.stay_in()
        return False

    def discard_and_finish(self, steps: str) -> None:
        """Takes these steps at the draw, if the hand gets that far."""
        if self.stay_in_until(screen="discarding"):
            self.do(steps)
        self.finish()

    def do(self, steps: str) -> None:
        """A word is a key of the player who is asked, `~KEY` the other's, `$25` a sum, `.` a pause."""
        for step in steps.split():
            if step == ".":
                self.seat.look()
            elif step[0] == "$":
                self.enter(int(step[1:]))
            else:
                self.press(step.lstrip("~"), player=self.other if step[0] == "~" else None)

    def take_steps(self, steps: str) -> bool:
        """As `do`, for as long as the hand lasts. False if it has ended."""
        for step in steps.split():
            if self.seat.settle() in IN_A_HAND:
                self.do(step)
        return self.seat.settle() in IN_A_HAND

    def go_on(self, steps: str) -> None:
        self.take_steps(steps)
        self.finish()

    def play(self, game: str, steps: str = "") -> None:
        self.start(game)
        self.go_on(steps)

    def go_on_if_anyone_is_out(self) -> None:
        """He tries to choose the next game, which the other then plays."""
        if self.seat.settle() == "choosing" and len(self.solvent) == 1:
            self.press("blackjack", player=self.other)
            if self.seat.screen == "choosing":
                game = self.seat.random.choice(("blackjack", "stud5"))
                self.play(game, "~VIEW ~5 DROP")
