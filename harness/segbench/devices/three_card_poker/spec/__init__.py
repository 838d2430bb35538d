"""The rules of Multi-hand 3 Card Poker as an executable spec. See docs/devices/three-card-poker-spec.md."""

from collections.abc import Sequence
from functools import partial

from segbench import Procedure, Seat, TurnSpec

from . import betting, game, moves, play, procedures, restart, table
from .clauses import CLAUSES
from .deal_order import DealOrder
from .memory import Memory, Round
from .situations import SITUATIONS
from .sweeps import SWEEPS
from .unattended import Unattended

_SCHEDULES = "game deal choice fold pair-plus bonus dealer ante regular rank money display example"
_BY_KEYS = (
    ("chips and circles", procedures.chips_and_circles, "chip bet deal.needs-bet game display sound"),
    ("clumsy keys", procedures.clumsy_keys, "keys display"),
    ("RESET", procedures.resets, "void"),
    ("losing everything", procedures.lose_everything, "game.over game.new sound.result"),
)


class ThreeCardPokerSpec(TurnSpec[Memory]):
    CLAUSES = CLAUSES
    PARTS = (restart.Voids, Unattended, DealOrder)
    STIMULUS = (*SITUATIONS, *SWEEPS)
    PLAY_KEYS = ("ANTE_UP", "PAIR_UP", "DEAL", "PLAY", "FOLD")
    BETWEEN_ROUNDS = table.BETWEEN_GAMES
    HAND_SCREENS = ("paying",)
    FILM_CLAUSES = (
        *("game.pair-plus-alone", "game.ante-alone", "game.together", "game.five-hands", "deal.hands"),
        *("deal.dealer", "deal.stays", "deck.no-repeat", "fold", "pair-plus", "bonus", "dealer", "ante"),
        *("regular", "rank", "example", "money.stakes", "money.payout"),
    )

    def new_memory(self) -> Memory:
        return Memory()

    def follow(self, script: Round) -> None:
        key, before = script.next_key(), script.before
        # The Reader remembers the hands that are not selected, and may have missed a hurried chip.
        if not script.memory.knows_stakes and table.total_bet(before) != (before["bet"] or 0):
            script.give_up()
        if before["bank"] is None or None in table.stakes_in(before):
            script.give_up()
        script.memory.knows_stakes = True
        if not game.has_dealt(script):
            betting.follow_key(script, key)
        elif key == "DEAL" or (key == "PLAY" and script.alternative("keys.no-job", "play_deals")):
            game.Game(script).follow()
        else:
            script.derail("deal.on-request", f"no deal after {key}", "a deal")

    def follow_restart(self, script: Round) -> None:
        script.memory = self.new_memory()
        restart.follow_restart(script)

    def procedures(self, seat: Seat) -> Sequence[Procedure]:
        return [
            *(Procedure(name, aims.split(), partial(run, seat)) for name, run, aims in _BY_KEYS),
            Procedure("rare hands", _SCHEDULES.split(), partial(procedures.rare_hands, seat), "stacking"),
        ]

    def play(self, seat: Seat, wanted: frozenset[str]) -> None:
        if wanted:
            play.play_towards(seat, wanted)
        else:
            play.play_at_random(seat)

    def finish(self, seat: Seat) -> None:
        moves.finish_game(seat, lambda _: seat.random.random() < 0.2)
