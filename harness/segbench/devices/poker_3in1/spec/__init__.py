"""The manual of 3 in 1 Poker as an executable spec. See docs/devices/poker-3in1-spec.md."""

from collections.abc import Iterator, Mapping, Sequence
from typing import ClassVar

from segbench import MuteKey, OnOffKey, Procedure, Restart, Script, Seat, Setup, TurnSpec, View

from . import terms
from .card_sweeps import CARD_SWEEPS
from .caribbean import ODDS as CARIBBEAN_ODDS
from .caribbean import follow_caribbean
from .clauses import CLAUSES, READINGS
from .count import CountWatch
from .event_sweeps import EVENT_SWEEPS
from .gambler import Gambler
from .holdem import follow_holdem
from .let_it_ride import ODDS as RIDE_ODDS
from .let_it_ride import follow_let_it_ride
from .light import LINE, LightWatch
from .menu import follow_menu
from .money_sweeps import MONEY_SWEEPS
from .procedures import game_procedures
from .searches import SEARCHES
from .situations import SITUATIONS
from .speaker import SpeakerWatch
from .stacked_procedures import stacked_procedures
from .steering import play_towards
from .switches import switch_procedures
from .table import Memory, Poker3in1Table
from .terms import CARIBBEAN, GAMES, HOLDEM, LET_IT_RIDE, House

_MOVE_THAT_DOES_NOT_SHOW = {HOLDEM.name: terms.CHECK, LET_IT_RIDE.name: terms.RIDE}
_RULES = {HOLDEM: follow_holdem, CARIBBEAN: follow_caribbean, LET_IT_RIDE: follow_let_it_ride}


class Poker3in1Spec(TurnSpec[Memory]):
    CLAUSES = CLAUSES
    READINGS = READINGS
    PARTS = (
        Restart({"screen": "menu", "game": HOLDEM.name}, batteries="power.restart", reset="power.restart"),
        OnOffKey(terms.ONOFF, off="power.off", on="power.on", stays_off="power.stays-off"),
        terms.SLEEP,
        MuteKey(
            terms.SOUND,
            silences="sound.off",
            resumes="sound.on",
            at_start="sound.at-start",
            through_sleep="sound.through-sleep",
        ),
        CountWatch,
        LightWatch,
        SpeakerWatch,
    )
    STIMULUS = (*SITUATIONS, *CARD_SWEEPS, *MONEY_SWEEPS, *EVENT_SWEEPS, *SEARCHES)
    FIELDS = ("sound_on",)
    HOUSE: ClassVar[House] = House()
    PLAY_KEYS = terms.GAME_KEYS
    BETWEEN_ROUNDS = ("menu", "bet", "deal")
    HAND_SCREENS = ("turn", "computer")
    FILM_CLAUSES = (
        *("deck.no-repeat", "display.cards", "hands", "result.player-win", "result.dealer-win"),
        *(f"holdem.{name}" for name in ("hole-cards", "alternates", "rounds", "win", "lose", "split")),
        *(f"caribbean.{name}" for name in ("up-card", "showdown", "qualify", "no-qualify", "lose", "push")),
        *(f"caribbean.{name}" for name in CARIBBEAN_ODDS),
        *(f"ride.{name}" for name in ("first-card", "second-card", "each-bet", "high-card", "low-pair")),
        *(f"ride.{name}" for name in RIDE_ODDS),
    )
    ANIMATED_CLAUSES = ("result.counts",)
    ENDLESS_SCREENS = ("counting",)
    STATE = (
        *("game", "bank", "pot", "player", "dealer", "board", "offers", "button", "computer_move"),
        *("result", "no_qualify", "player_class", "dealer_class"),
    )
    # At a prompt, what is left of the last hand may blink or go.
    STATE_ON: ClassVar[Mapping[str, Sequence[str]]] = dict.fromkeys(("bet", "deal"), ("game", "bank", "pot"))
    LAST_SCREENS: ClassVar[Mapping[str, str]] = {"game_over": "bank.game-over"}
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

    def may_take_unseen(self, view: View, key: str) -> bool:
        """A free move, made just as its choice comes, may leave no mark of either on the glass."""
        return view.screen in ("dealing", "computer") and key == _MOVE_THAT_DOES_NOT_SHOW.get(view["game"])

    def not_applicable(self, setup: Setup) -> Iterator[str]:
        if LINE not in setup.lines:
            yield "light"
        if not setup.sounds:
            yield "sound.effects"

    def unobservable(self, setup: Setup) -> Iterator[str]:
        if not setup.has_tones:
            yield "menu.music"
        if not (setup.has_keys and setup.has_tones):
            yield "sound"
        if LINE in setup.unseen_lines:
            yield "light"

    def procedures(self, seat: Seat) -> Sequence[Procedure]:
        gambler = Gambler(seat)
        return [
            *game_procedures(gambler),
            *switch_procedures(gambler),
            *stacked_procedures(seat),
        ]

    def play(self, seat: Seat, wanted: frozenset[str]) -> None:
        play_towards(Gambler(seat), wanted)

    def finish(self, seat: Seat) -> None:
        Gambler(seat).wind_up()

    def recover(self, seat: Seat) -> None:
        Gambler(seat).change_batteries()
