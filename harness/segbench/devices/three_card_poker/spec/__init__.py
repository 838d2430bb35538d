"""The rules of Multi-hand 3 Card Poker as an executable spec. See docs/devices/three-card-poker-spec.md."""

from collections.abc import Sequence
from functools import partial

from segbench import Procedure, Seat, TurnSpec
from segbench.cards.overlap import Overlap
from segbench.devices.three_card_poker.spec import betting, game, play, procedures, restart, stacked, table
from segbench.devices.three_card_poker.spec.clauses import CLAUSES

_REPEATS_TO_JUDGE = 80
_SCHEDULES = "game deal choice fold pair-plus bonus dealer ante regular rank money display"
_BY_KEYS = (
    ("chips and circles", procedures.chips_and_circles, "chip bet deal.needs-bet game display sound"),
    ("the limits", procedures.limits, "bet"),
    ("every key on every screen", procedures.every_key_on_every_screen, "keys deal display sound game"),
    ("clumsy keys", procedures.clumsy_keys, "keys"),
    ("RESET", procedures.resets, "void"),
    ("losing everything", procedures.lose_everything, "game.over game.new sound.result"),
    ("many deals", procedures.many_deals, "deck"),
)
_BY_STACKING = (
    ("the worked examples", stacked.worked_examples, "example"),
    ("the schedules", stacked.schedules, _SCHEDULES),
    ("the ranking", stacked.ranking, "rank ante regular dealer"),
    ("voided winners", stacked.voided_winners, "void"),
    ("large sums", stacked.large_sums, "money display"),
)


class ThreeCardPokerSpec(TurnSpec[Overlap]):
    CLAUSES = CLAUSES
    PLAY_KEYS = ("ANTE_UP", "PAIR_UP", "DEAL", "PLAY", "FOLD")
    BETWEEN_ROUNDS = ("betting", "result", "game_over")
    HAND_SCREENS = ("paying",)

    def new_memory(self) -> Overlap:
        return Overlap(_REPEATS_TO_JUDGE)

    def follow(self, script: table.Round) -> None:
        key = script.next_key()
        if not table.stakes_are_known(script.before):
            script.give_up()
        if key == "DEAL" and script.before.screen != "game_over":
            game.follow_deal(script)
        else:
            betting.follow_key(script, key)

    def follow_restart(self, script: table.Round) -> None:
        script.memory = self.new_memory()
        restart.follow_restart(script)

    def procedures(self, seat: Seat) -> Sequence[Procedure]:
        return [
            *(Procedure(name, aims.split(), partial(run, seat)) for name, run, aims in _BY_KEYS),
            *(
                Procedure(name, aims.split(), partial(run, seat), "stacking")
                for name, run, aims in _BY_STACKING
            ),
        ]

    def play(self, seat: Seat, wanted: frozenset[str]) -> None:
        if wanted:
            play.play_towards(seat, wanted)
        else:
            play.play_at_random(seat)
