"""The two players' hands on their keypads. They judge nothing."""

from collections.abc import Iterator

from segbench import Seat, Stuck
from segbench.devices.las_vegas.reader import PLAYERS
from segbench.devices.las_vegas.spec.keypads import DEALERS_CHOICE, DOUBLE, GAME_OF_KEY, HIT, SAME_GAME, STAND

AMPLE, ENOUGH = 5000, 1000  # a wallet to sit down with, and one that is good for another hand
IN_A_HAND = ("betting", "hitting", "discarding")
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

    def key(self, name: str, player: str | None = None) -> str:
        return f"{player or self.asked}_{_KEY_NAMED.get(name, name)}".upper()

    def press(self, *names: str, player: str | None = None) -> None:
        player = player or self.asked
        self.seat.press(*(self.key(name, player) for name in names))

    def enter(self, amount: int, player: str | None = None) -> None:
        self.press(*str(amount), "ENTER", player=player)

    def hold_disc(self) -> None:
        disc = self.key("VIEW")
        self.seat.unit.hold(disc)
        try:
            self.seat.look()
        finally:
            self.seat.unit.release(disc)
        self.seat.look(self.seat.press_seconds)

    def sit_down(self, *wallets: int) -> None:
        """Starts afresh with these wallets."""
        seat = self.seat
        seat.settle()
        nothing_typed = (seat["turn"], seat["p1_wallet"], seat["p2_wallet"]) == ("both", 0, 0)
        if seat.screen != "title" and not nothing_typed:
            seat.reset()
        if seat.screen == "title":
            seat.look(2 * seat.press_seconds)  # a key that comes as the unit starts may not count
            self.press("VIEW", player=seat.random.choice(PLAYERS))
        for player, wallet in seat.random.sample(list(zip(PLAYERS, wallets, strict=True)), 2):
            self.enter(wallet, player)
        if seat.screen != "choosing" or not self.solvent:
            raise Stuck("it does not take the wallets")

    def be_flush(self, *players: str) -> None:
        """Sees that just these players are in, by default both, with money to spare."""
        seat, wanted = self.seat, list(players or PLAYERS)
        ready = seat.settle() == "choosing" and self.solvent == wanted
        if not ready or any(seat[f"{player}_wallet"] < ENOUGH for player in wanted):
            self.sit_down(*(AMPLE if player in wanted else 0 for player in PLAYERS))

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

    def stay_in(self) -> None:
        if self.seat.screen == "hitting":
            self.press("stand")
        elif self.seat["game"] == "blackjack":
            self.press("CLEAR", "1", "ENTER")
        else:
            self.press("ENTER")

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

    def play(self, game: str, steps: str = "") -> None:
        self.start(game)
        for step in steps.split():
            if self.seat.settle() in IN_A_HAND:
                self.do(step)
        self.finish()
