"""The HT113RA's datasheet as an executable spec. docs/devices/ht113ra-spec.md says how it judges."""

from collections.abc import Iterator, Mapping, Sequence
from typing import ClassVar

from segbench import MuteKey, OnOffKey, Procedure, Restart, Seat, SegmentTest, Setup, TurnSpec, pace

from . import betting, moves
from .checks import Carryover, Round
from .clauses import CLAUSES
from .cues import SPEECH, Cues, clause_of
from .deck import Deck
from .play import play_towards
from .procedures import all_procedures
from .readings import READINGS
from .sense import SenseWatch
from .situations import SITUATIONS
from .sweeps import SWEEPS
from .terms import AUTO_OFF, BETWEEN_ROUNDS, GAME_KEYS

_NEED_KEYS = (
    *("keys", "reset", "lcd-test", "game.waits", "sound.wrong-key", "speech.muted"),
    *("bet.up", "bet.down", "bet.maximum", "bet.minimum", "poker.hold", "poker.release"),
    *("guess.big", "guess.small", "guess.ace", "deck.as-drawn"),
)


class Ht113raSpec(TurnSpec[Carryover]):
    CLAUSES = CLAUSES
    READINGS = READINGS
    PARTS = (
        Restart({"screen": "demo", "game": "blackjack"}, batteries="power.batteries", reset="reset.restart"),
        OnOffKey(
            "ONOFF", off="power.off", on="power.on", stays_off="power.stays-off", resumes="power.resume"
        ),
        AUTO_OFF,
        MuteKey("MUTE", silences="mute.silences", resumes="mute.resumes", at_start="reset.sound"),
        SegmentTest("ONOFF", lights="lcd-test.all-segments", lasts="lcd-test.lasts"),
        Deck,
        Cues,
        SenseWatch,
    )
    STIMULUS = (*SITUATIONS, *SWEEPS)
    FIELDS = ("result", "showing", "cards", "offers")
    STATE = ("game", "bank", "bet", "win", "held", "player", "second_hand", "dealer")
    STATE_ON: ClassVar[Mapping[str, Sequence[str]]] = {"demo": ("game",)}  # it may show what it likes
    SIGNS = ("figure",)
    BETWEEN_ROUNDS = BETWEEN_ROUNDS
    HAND_SCREENS = ("dealing", "move", "holding")
    LAST_SCREENS: ClassVar[Mapping[str, str]] = {"game_over": "game.over"}
    PLAY_KEYS = ("DEAL", "KEY4", "KEY5", "KEY3")
    INFERRED_KEYS = GAME_KEYS
    ANIMATED_CLAUSES = ("deck.shuffle-display",)

    def new_memory(self) -> Carryover:
        return Carryover()

    def follow(self, script: Round) -> None:
        betting.follow(script)

    def follow_restart(self, script: Round) -> None:
        betting.follow_restart(script)

    def not_applicable(self, setup: Setup) -> Iterator[str]:
        yield from map(clause_of, SPEECH - setup.lines)
        if not SPEECH & setup.lines:
            yield "speech"
        if not setup.sounds:
            yield from ("sound.known", "sound.pattern", "sound.whole")

    def unobservable(self, setup: Setup) -> Iterator[str]:
        if not setup.has_keys:
            yield from _NEED_KEYS
        if not setup.has_tones:
            yield "sound"
        if unseen := SPEECH & setup.unseen_lines:
            yield from (*map(clause_of, unseen), "speech.pattern")
        if not SPEECH & setup.lines - setup.unseen_lines:
            yield "speech"

    def procedures(self, seat: Seat) -> Sequence[Procedure]:
        return all_procedures(seat)

    def play(self, seat: Seat, wanted: frozenset[str]) -> None:
        play_towards(seat, wanted)

    def finish(self, seat: Seat) -> None:
        moves.finish_round(seat)

    def recover(self, seat: Seat) -> None:
        seat.tap("ONOFF")  # so that a frozen glass fails, even if it cannot be read
        seat.look(pace.LATEST_RESPONSE + 1)
        moves.change_batteries(seat)
        moves.to_betting(seat)
