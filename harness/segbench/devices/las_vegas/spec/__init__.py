"""The manual of Las Vegas Poker & Blackjack as an executable spec. See docs/devices/las-vegas-spec.md."""

from collections.abc import Mapping, Sequence
from typing import ClassVar

from segbench import RESET, Procedure, Seat, Setup, TurnSpec

from ..reader import LasVegasReader
from .blackjack_sweeps import BLACKJACK_SWEEPS
from .clauses import CLAUSES, READINGS
from .key_sweeps import KEY_SWEEPS
from .legends import Legends
from .lobby import Lobby
from .memory import Memory, Round
from .play import play_a_hand
from .players import Players
from .poker_sweeps import POKER_SWEEPS
from .procedures import Procedures
from .rare_hands import RARE_HANDS, play_rare_hand
from .situations import SITUATIONS
from .watches import FullDeck, HeldDisc, SameWay

_RARE = frozenset(clause.id for clause in CLAUSES if clause.needs)


class LasVegasSpec(TurnSpec[Memory]):
    CLAUSES = CLAUSES
    READINGS = READINGS
    RULED_OUT_BY: ClassVar[Mapping[str, str]] = {"showdown.shared-face": "one-winner-takes-tie"}
    PLAY_KEYS = tuple(f"{player}_{key}" for key in ("ENTER", "VIEW", *"123479") for player in ("P1", "P2"))
    BETWEEN_ROUNDS = ("title", "wallet", "choosing")
    HAND_SCREENS = ("betting",)
    FILM_CLAUSES = (
        *(
            "wallet.steady",
            "wallet.carried",
            "ready.again",
            "result",
            "face",
            "cards.steady",
            "deck.no-repeat",
        ),
        *(f"blackjack.{name}" for name in ("deal", "pictures", "ace", "bust", "reveal", "dealer-draws")),
        *(f"blackjack.{name}" for name in ("dealer-stands", "win", "dealer-bust", "lose", "push")),
        *("blackjack.dealer-natural", "blackjack.two-naturals", "double.stake", "double.one-card", "ante"),
        *("betting.order", "betting.pot", "dealer", "drop.cards", "drop.last-wins", "stud5", "stud7", "stud"),
        *("draw.deal", "draw.dealer", "showdown", "rank", "equal"),
    )
    ANIMATED_CLAUSES = ("blackjack.dealing",)
    HELD_SCREENS = ("viewing",)
    PASSING_SCREENS = ("redrawing",)
    # Once a hand is over, what is left of it may go from the glass at any time.
    STATE_ON: ClassVar[Mapping[str, Sequence[str]]] = {
        "choosing": ("game", "p1_wallet", "p2_wallet"),
        "hitting": [name for name in LasVegasReader.FIELDS if name not in ("screen", "ready", "face")],
    }
    PARTS = (FullDeck, HeldDisc, Legends, SameWay)
    STIMULUS = (*SITUATIONS, *KEY_SWEEPS, *BLACKJACK_SWEEPS, *POKER_SWEEPS)

    def new_memory(self) -> Memory:
        return Memory()

    def follow(self, script: Round) -> None:
        Lobby(script).follow()

    def follow_restart(self, script: Round) -> None:
        script.require_after("reset.title" if script.turn.key == RESET else "reset.batteries", screen="title")

    def not_applicable(self, setup: Setup) -> frozenset[str]:
        return frozenset(() if setup.sounds else ("blackjack.buzz", "sound.pattern"))

    def procedures(self, seat: Seat) -> Sequence[Procedure]:
        return Procedures(Players(seat)).all()

    def finish(self, seat: Seat) -> None:
        Players(seat).come_to_ready()

    def play(self, seat: Seat, wanted: frozenset[str]) -> None:
        if seat.can_stack and not _RARE.isdisjoint(wanted):
            play_rare_hand(seat, seat.random.choice(RARE_HANDS))
        else:
            play_a_hand(Players(seat), wanted)
