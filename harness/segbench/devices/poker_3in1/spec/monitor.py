"""Adds the power, the sound, the backlight and the count to the monitor of the games."""

from dataclasses import replace
from typing import Any

from segbench.devices.poker_3in1.spec.clauses import clauses_lacking
from segbench.devices.poker_3in1.spec.count import CountWatch
from segbench.devices.poker_3in1.spec.light import LINE, LightWatch
from segbench.devices.poker_3in1.spec.power import PowerWatch
from segbench.devices.poker_3in1.spec.sound import SoundWatch
from segbench.devices.poker_3in1.spec.terms import (
    CHECK,
    HOLDEM,
    LET_IT_RIDE,
    LIGHT,
    RIDE,
    SOUND,
    START,
    House,
)
from segbench.spec.event_assembler import Observation, Press, Setup, Sound
from segbench.spec.scoreboard import Scoreboard
from segbench.trace.events import Event, Key, Line, Stacked
from segbench.turns.monitor import TurnMonitor
from segbench.turns.rules import Rules

_MOVE_THAT_DOES_NOT_SHOW = {HOLDEM.name: CHECK, LET_IT_RIDE.name: RIDE}


class Poker3in1Monitor(TurnMonitor):
    def __init__(self, setup: Setup, scoreboard: Scoreboard, rules: Rules[Any], house: House) -> None:
        super().__init__(setup, scoreboard, rules)
        scoreboard.unobservable = clauses_lacking(
            {
                "sleep": setup.has_keys,
                "sleep.after": setup.has_every_key,  # any key starts the time afresh
                "sound": setup.has_keys and setup.has_tones,
                "menu.music": setup.has_tones,
                "light": LINE in setup.lines - setup.unseen_lines,
            }
        )
        self._sound, self._light = SoundWatch(scoreboard), LightWatch(scoreboard)
        self._power = PowerWatch(setup, scoreboard, self._sound)
        self._count = CountWatch(scoreboard, house.largest_bank)
        self._knows_effects = self.follower.audible

    def judge(self, fact: Event) -> None:
        power, sound, light = self._power, self._sound, self._light
        light.pass_time(fact.t, self.follower.view)
        sound.pass_time(fact.t)
        power.pass_time(fact.t)
        self._count.pass_time(fact.t)
        self.follower.audible = self._knows_effects and sound.was_heard
        if type(fact) is Press and self._may_be_taken_unseen(fact):
            fact = replace(fact, picture_changed=True)
        super().judge(fact)
        if type(fact) is Observation:
            view = self.follower.view
            if view.picture:  # or else it was caught half drawn in a restart
                power.see(view)
                sound.see(view)
                self._count.see(view)
        elif type(fact) is Sound:
            sound.hear(fact)
        elif type(fact) is Press:
            self._press(fact)
        elif type(fact) is Key:
            self._feel(fact)
        elif type(fact) is Line and fact.line == LINE:
            light.line(fact.t, fact.on)
        elif type(fact) is Stacked and fact.changes_state:
            self._count.give_up()
        light.power(fact.t, None if power.mode is None else power.mode == "on")

    def unit_stopped(self, t: float) -> None:
        self._power.stop(t)
        self._count.give_up()

    def unit_started(self, t: float, *, sure: bool) -> None:
        self._power.start(t, sure=sure)

    def _may_be_taken_unseen(self, press: Press) -> bool:
        """A free move, made just as its choice comes, may leave no mark of either on the glass."""
        view = self.follower.view
        choice_may_be_next = view.screen in ("dealing", "computer")
        return choice_may_be_next and _MOVE_THAT_DOES_NOT_SHOW.get(view["game"]) in press.keys

    def _press(self, press: Press) -> None:
        sure, running = self._power.is_sure(press), self._power.mode == "on"
        start_or_take = press.t if sure and running and START in press.keys else None
        self._sound.expect_music(start_or_take if self.follower.view.screen == "menu" else None)
        self._count.expect_take(start_or_take)
        if SOUND in press.keys and not sure:
            self._sound.forget(press.t)
        elif SOUND in press.keys and running:
            self._sound.toggle(press.t)
        self._power.press(press)

    def _feel(self, key: Key) -> None:
        self._power.touch(key.t)
        if key.key == LIGHT:
            self._light.slide(key.t, key.down)
            return
        self._power.key(key)
        if key.key == SOUND:
            self._sound.key(key.t, key.down)
