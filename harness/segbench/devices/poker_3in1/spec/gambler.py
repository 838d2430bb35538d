"""Gets about the unit and plays hands. It judges nothing."""

from collections.abc import Callable, Sequence

from segbench import Seat, Stuck, pace
from segbench.devices.poker_3in1.spec.terms import (
    ANTE,
    BET,
    CALL,
    CHECK,
    DEAL,
    FOLD,
    HOLDEM,
    LET_IT_RIDE,
    MENU,
    NEW_GAME,
    ONOFF,
    RIDE,
    START,
    TAKE,
    Game,
)

# The keys to try at a choice, until one is accepted.
Style = Callable[[], Sequence[str]]

COMFORTABLE_BANK = 8 * ANTE
_MAX_CHOICES_IN_A_HAND = 100


class Gambler:
    def __init__(self, seat: Seat) -> None:
        self.seat = seat

    def stay_in(self) -> Sequence[str]:
        """The style that sees every hand through as cheaply as it can."""
        seat = self.seat
        if seat["game"] == LET_IT_RIDE.name:
            return [RIDE]
        if seat["game"] == HOLDEM.name and seat["computer_move"] != "raise":
            return [CHECK, CALL, FOLD]
        return [CALL, FOLD]

    def change_batteries(self) -> None:
        try:
            self.seat.change_batteries()
        except Stuck:  # it may be waiting for ON/OFF; let the monitor make sure that it is not just slow
            self.seat.look(2 * pace.SLOWEST_START)
        self.awake()

    def awake(self) -> str:
        if self.seat.screen == "off":
            self.seat.wait_until(lambda: self.seat.screen != "off", pace.SLOWEST_RESPONSE)
        if self.seat.screen == "off":
            self.seat.begin(ONOFF)
        return self.seat.settle()

    def turn_off_and_on(self) -> None:
        self.seat.begin(ONOFF)
        self.seat.look(2 * pace.SLOWEST_RESPONSE)
        self.awake()

    def to_menu(self) -> None:
        if self.awake() != "menu" and self.seat.press(NEW_GAME) != "menu":
            self.turn_off_and_on()

    def start(self, game: Game) -> None:
        self.to_menu()
        for _ in MENU:
            if self.seat["game"] != game.name:
                self.seat.press(NEW_GAME)
        self.seat.press(START)
        if not self.is_at_prompt(game):
            raise Stuck(f"it does not start {game.name}")

    def is_at_prompt(self, game: Game) -> bool:
        return (self.seat["game"], self.seat.screen) == (game.name, game.prompt)

    def sit_at(self, game: Game, least_bank: int = COMFORTABLE_BANK) -> None:
        """Goes on with the game in hand if it will do."""
        self.awake()
        if not self.is_at_prompt(game) or self.seat["bank"] < least_bank:
            self.start(game)

    def ante(self) -> None:
        self.seat.begin_hand()
        if self.seat.screen == "bet":
            self.seat.press(BET)

    def deal(self, *, take: bool = True) -> None:
        self.ante()
        if not self.move(DEAL, take=take):
            raise Stuck("it does not deal")

    def move(self, key: str, *, take: bool = True) -> bool:
        """False if the key did nothing. Without `take`, it returns as soon as a count begins."""
        seat, before = self.seat, self.seat.state
        seat.begin(key)
        if seat.state == before:
            return False
        seat.wait_until(lambda: seat["ready"] or seat.screen in ("counting", "off"), pace.LONGEST_ANIMATION)
        if take or seat.screen != "counting":
            self.take()
            seat.settle()
        return True

    def take(self) -> None:
        """Cuts the count short, if there is one."""
        if self.seat.screen == "counting":
            self.seat.begin(TAKE)

    def finish(self, style: Style | None = None, *, take: bool = True) -> None:
        for _ in range(_MAX_CHOICES_IN_A_HAND):
            if self.seat.screen != "turn":
                return
            if not any(self.move(key, take=take) for key in (style or self.stay_in)()):
                break
        raise Stuck("it does not finish the hand")

    def play(self, style: Style | None = None, *, take: bool = True) -> None:
        self.deal(take=take)
        self.finish(style, take=take)

    def reach_choice(self, game: Game) -> None:
        """The computer may fold before the player has one."""
        for _ in range(_MAX_CHOICES_IN_A_HAND):
            self.sit_at(game)
            self.deal()
            if self.seat.screen == "turn":
                return
        raise Stuck("it gives the player no choice")

    def reach_count(self, game: Game) -> None:
        for _ in range(_MAX_CHOICES_IN_A_HAND):
            self.sit_at(game)
            self.play(take=False)
            if self.seat.screen == "counting":
                return
        raise Stuck("it does not count out a win")
