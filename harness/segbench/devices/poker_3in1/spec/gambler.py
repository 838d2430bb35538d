"""Gets about the unit and plays hands. It judges nothing."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from segbench import Seat, Stuck, pace

from .terms import (
    ANTE,
    BET,
    CALL,
    CHECK,
    DEAL,
    FOLD,
    HOLDEM,
    LET_IT_RIDE,
    LIGHT,
    MENU,
    NEW_GAME,
    RIDE,
    SOUND,
    START,
    TAKE,
    Game,
)

# The keys to try at a choice, until one is accepted.
Style = Callable[[], Sequence[str]]

COMFORTABLE_BANK = 8 * ANTE
A_MOMENT = 1.5 * pace.SLOWEST_RESPONSE
_MAX_CHOICES_IN_A_HAND = 100
_MAX_CHOICES_IN_STYLE = 40  # a unit may allow any number of raises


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
        self.seat.switch_on()
        return self.settle()

    def turn_off_and_on(self) -> None:
        self.seat.switch_off()
        self.awake()

    def to_menu(self) -> None:
        if self.awake() != "menu" and self.seat.press(NEW_GAME) != "menu":
            self.turn_off_and_on()

    def start(self, game: Game, *, listen: bool = True) -> None:
        self.to_menu()
        for _ in MENU:
            if self.seat["game"] != game.name:
                self.seat.press(NEW_GAME)
        self.seat.press(START)
        if not self.is_at_prompt(game):
            raise Stuck(f"it does not start {game.name}")
        if listen:
            self.seat.look(A_MOMENT)

    def is_at_prompt(self, game: Game) -> bool:
        return (self.seat["game"], self.seat.screen) == (game.name, game.prompt)

    def sit_at(self, game: Game, least_bank: int = COMFORTABLE_BANK) -> None:
        """Goes on with the game in hand if it will do."""
        self.awake()
        if not self.is_at_prompt(game) or self.seat["bank"] < max(least_bank, game.stake):
            self.start(game)

    def ante(self) -> None:
        self.seat.begin_hand()
        if self.seat.screen == "bet":
            self.seat.press(BET)

    def deal(self, until: str | None = None) -> None:
        self.ante()
        if not self.move(DEAL, until):
            raise Stuck("it does not deal")

    def move(self, key: str, until: str | None = None) -> bool:
        """False if the key did nothing. It returns early if the screen `until` comes."""
        seat, before = self.seat, self.seat.state
        seat.begin(key)
        if seat.state == before:
            return False
        self.settle(until)
        return True

    def settle(self, until: str | None = None) -> str:
        """Waits until the unit wants a key, and takes any pot on the way."""
        seat, stops = self.seat, (until, "counting", "game_over", "off")
        seat.wait_until(lambda: seat["ready"] or seat.screen in stops, pace.LONGEST_ANIMATION)
        if seat.screen == until:
            return seat.screen
        self.take()
        if seat.screen == "game_over":
            for key in (NEW_GAME, START):  # it may be waiting for one
                if not seat.wait_until(lambda: seat.screen != "game_over", pace.LONGEST_ANIMATION):
                    seat.begin(key)
        return seat.settle()

    def take(self) -> None:
        """Cuts the count short, if there is one."""
        if self.seat.screen == "counting":
            self.seat.begin(TAKE)

    def finish(self, style: Style | None = None, until: str | None = None) -> None:
        """Makes the choices that are left in the hand."""
        for made in range(_MAX_CHOICES_IN_A_HAND):
            if self.seat.screen != "turn":
                return
            keys = style() if style and made < _MAX_CHOICES_IN_STYLE else self.stay_in()
            if not any(self.move(key, until) for key in keys):
                break
        raise Stuck("it does not finish the hand")

    def wind_up(self) -> None:
        """From any state to between hands."""
        if self.awake() == "deal" and self.seat["game"] != HOLDEM.name:
            self.move(DEAL)
        self.finish()

    def play(self, style: Style | None = None, until: str | None = None) -> None:
        self.deal(until)
        self.finish(style, until)

    def set_sound(self, *, on: bool) -> None:
        if self.seat["sound_on"] != on:
            self.seat.tap(SOUND)
            self.seat.look(A_MOMENT)

    @contextmanager
    def backlight(self) -> Iterator[None]:
        """The switch is on meanwhile. Each look is long enough to tell a slow light from a dead one."""
        seat, long_enough = self.seat, pace.LATEST_RESPONSE + A_MOMENT
        seat.unit.hold(LIGHT)
        try:
            seat.look(long_enough)
            yield
            seat.look(long_enough)
        finally:
            seat.unit.release(LIGHT)
        seat.look(long_enough)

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
            self.play(until="counting")
            if self.seat.screen == "counting":
                return
        raise Stuck("it does not count out a win")
