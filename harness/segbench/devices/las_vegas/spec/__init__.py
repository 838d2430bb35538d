"""The manual of Las Vegas Poker & Blackjack as an executable spec. See docs/devices/las-vegas-spec.md."""

from collections.abc import Mapping, Sequence
from typing import ClassVar

from segbench import RESET, Procedure, Script, Seat, Setup, TurnSpec
from segbench.devices.las_vegas.spec.clauses import CLAUSES, READINGS
from segbench.devices.las_vegas.spec.lobby import Lobby
from segbench.devices.las_vegas.spec.play import play_a_hand
from segbench.devices.las_vegas.spec.players import Players
from segbench.devices.las_vegas.spec.procedures import Procedures
from segbench.devices.las_vegas.spec.stacked import StackedDeals
from segbench.devices.las_vegas.spec.watches import FullDeck, HeldDisc


class LasVegasSpec(TurnSpec[None]):
    CLAUSES = CLAUSES
    READINGS = READINGS
    RULED_OUT_BY: ClassVar[Mapping[str, str]] = {"showdown.shared-face": "one-winner-takes-tie"}
    PLAY_KEYS = tuple(f"{player}_{key}" for key in ("ENTER", "VIEW", *"123479") for player in ("P1", "P2"))
    BETWEEN_ROUNDS = ("title", "wallet", "choosing")
    HAND_SCREENS = ("betting",)
    HELD_SCREENS = ("viewing",)
    PASSING_SCREENS = ("redrawing",)
    PARTS = (FullDeck, HeldDisc)

    def follow(self, script: Script[None]) -> None:
        Lobby(script).follow()

    def follow_restart(self, script: Script[None]) -> None:
        script.require_after("reset.title" if script.turn.key == RESET else "reset.batteries", screen="title")

    def not_applicable(self, setup: Setup) -> frozenset[str]:
        return frozenset(() if setup.sounds else ("blackjack.buzz", "sound.pattern"))

    def procedures(self, seat: Seat) -> Sequence[Procedure]:
        players = Players(seat)
        return [*Procedures(players).all(), *StackedDeals(players).all()]

    def play(self, seat: Seat, wanted: frozenset[str]) -> None:
        play_a_hand(Players(seat), wanted)
