"""The HT113RA's player: which procedures there are, and what each is for."""

from collections.abc import Callable, Sequence
from functools import partial
from random import Random

from segbench.devices.ht113ra.spec import misuse, procedures, stacked, switches
from segbench.devices.ht113ra.spec.monitor import Ht113raMonitor
from segbench.devices.ht113ra.spec.play import play_towards
from segbench.devices.ht113ra.spec.seat import Ht113raSeat
from segbench.spec.controls import Controls
from segbench.spec.spec import Driver, Procedure
from segbench.target import Capability

_BY_KEYS = (
    ("a first game", procedures.first_game, "power.batteries game display bet.preset deck sound speech"),
    ("the LCD test", switches.lcd_test, "lcd-test"),
    ("the bet keys", procedures.bet_keys, "bet game.keeps-bank"),
    (
        "wrong keys",
        misuse.every_key_on_every_screen,
        "keys display poker.release sound.wrong-key game.waits",
    ),
    ("MUTE", switches.mute, "mute speech.muted"),
    ("ON/OFF", switches.off_and_on, "power mute"),
    ("RESET and new batteries", switches.restarts, "reset power.batteries bet.preset deck.first-shuffle"),
    ("auto-off", switches.auto_off, "power.auto-off power.resume"),
    ("keys kept down", misuse.keys_kept_down, "keys.held"),
    ("clumsy keys", misuse.clumsy_keys, "keys"),
    ("keys in mid-animation", misuse.keys_in_mid_animation, "keys.busy"),
    ("the shuffle", procedures.shuffle_threshold, "deck"),
    ("side bets", procedures.side_bets, "double insurance split display.offers"),
    ("losing everything", procedures.lose_everything, "game.over sound.game-over bet.within-bank"),
)
_BY_STACKING = (
    (
        "Black Jack hands",
        stacked.blackjack_branches,
        "blackjack double insurance split side-bet money deck.as-drawn",
    ),
    ("Black Jack for large bets", stacked.blackjack_large_bets, "blackjack money.rounding"),
    ("poker hands", stacked.poker_classes, "poker sound.good-hand"),
    ("poker rates", stacked.poker_rates, "poker"),
    ("BIG and SMALL", stacked.big_and_small, "guess"),
    ("a short bank", stacked.short_of_money, "side-bet.funds bet.within-bank game.over"),
    ("carries and the cap", stacked.carries_and_cap, "money"),
    ("an empty deck", stacked.empty_deck, "deck.refill"),
)


class Ht113raDriver(Driver):
    def __init__(self, controls: Controls, monitor: Ht113raMonitor, random: Random) -> None:
        self._seat = Ht113raSeat(controls, monitor, random)

    def procedures(self) -> Sequence[Procedure]:
        return [*self._listed(_BY_KEYS, None), *self._listed(_BY_STACKING, "stacking")]

    def _listed(
        self, group: Sequence[tuple[str, Callable[[Ht113raSeat], None], str]], needs: Capability | None
    ) -> list[Procedure]:
        return [Procedure(name, aims.split(), partial(self._run, run), needs) for name, run, aims in group]

    def _run(self, procedure: Callable[[Ht113raSeat], None]) -> None:
        procedure(self._seat)
        self._seat.finish_round()
        self._seat.look(1.0)

    def play_towards(self, wanted: frozenset[str]) -> None:
        play_towards(self._seat, wanted)

    def recover(self) -> None:
        self._seat.tap("ONOFF")  # so that a frozen glass fails, even if it cannot be read
        self._seat.look(1.5)
        self._seat.change_batteries()
        self._seat.to_betting()
