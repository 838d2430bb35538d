"""The manual of 3 in 1 Poker as an executable spec. See docs/devices/poker-3in1-spec.md."""

from collections.abc import Sequence
from typing import ClassVar

from segbench.devices.poker_3in1.spec import terms
from segbench.devices.poker_3in1.spec.caribbean import follow_caribbean
from segbench.devices.poker_3in1.spec.clauses import CLAUSES, READINGS, clauses_lacking
from segbench.devices.poker_3in1.spec.gambler import Gambler
from segbench.devices.poker_3in1.spec.holdem import follow_holdem
from segbench.devices.poker_3in1.spec.let_it_ride import follow_let_it_ride
from segbench.devices.poker_3in1.spec.light import LINE
from segbench.devices.poker_3in1.spec.menu import follow_menu
from segbench.devices.poker_3in1.spec.monitor import Poker3in1Monitor
from segbench.devices.poker_3in1.spec.procedures import game_procedures
from segbench.devices.poker_3in1.spec.stacked import stacked_procedures
from segbench.devices.poker_3in1.spec.steering import play_towards
from segbench.devices.poker_3in1.spec.switches import switch_procedures
from segbench.devices.poker_3in1.spec.table import Memory, Poker3in1Table
from segbench.devices.poker_3in1.spec.terms import CARIBBEAN, GAMES, HOLDEM, LET_IT_RIDE, House
from segbench.spec.event_assembler import Setup
from segbench.spec.scoreboard import Scoreboard
from segbench.spec.spec import Monitor, Procedure
from segbench.turns.script import Script
from segbench.turns.seat import Seat
from segbench.turns.spec import TurnSpec
from segbench.turns.turn import View

_RULES = {HOLDEM: follow_holdem, CARIBBEAN: follow_caribbean, LET_IT_RIDE: follow_let_it_ride}


class Poker3in1Spec(TurnSpec[Memory]):
    CLAUSES = CLAUSES
    READINGS = READINGS
    HOUSE: ClassVar[House] = House()
    PLAY_KEYS = terms.GAME_KEYS
    BETWEEN_ROUNDS = ("menu", "bet", "deal")
    HAND_SCREENS = ("turn", "computer")
    ENDLESS_SCREENS = ("counting",)
    STATE = (
        *("game", "bank", "pot", "player", "dealer", "board", "offers", "button", "computer_move"),
        *("result", "no_qualify", "player_class", "dealer_class"),
    )
    SIDE_KEYS = (terms.SOUND, terms.ONOFF)
    SWITCHES = (terms.LIGHT,)
    BUSY_KEYS = (terms.TAKE,)
    STARTS_BY_ITSELF = False

    def is_between_rounds(self, view: View) -> bool:
        return view.screen == "menu" or (view.ready and view.screen == GAMES[view["game"]].prompt)

    def follow(self, script: Script[Memory]) -> None:
        if script.before.screen == "menu":
            follow_menu(script, self.HOUSE)
        else:
            game = GAMES[script.before["game"]]
            _RULES[game](Poker3in1Table(script, game, self.HOUSE))

    def new_memory(self) -> Memory:
        return Memory()

    def monitor(self, setup: Setup, scoreboard: Scoreboard) -> Monitor:
        return Poker3in1Monitor(setup, scoreboard, self, self.HOUSE)

    def not_applicable(self, setup: Setup) -> frozenset[str]:
        return clauses_lacking({"light": LINE in setup.lines, "sound.effects": bool(setup.sounds)})

    def procedures(self, seat: Seat) -> Sequence[Procedure]:
        gambler = Gambler(seat)
        return [
            *game_procedures(gambler),
            *switch_procedures(gambler),
            *stacked_procedures(gambler, self.HOUSE),
        ]

    def play(self, seat: Seat, wanted: frozenset[str]) -> None:
        play_towards(Gambler(seat), wanted)

    def recover(self, seat: Seat) -> None:
        Gambler(seat).change_batteries()
