"""Judges the batteries, RESET, the LCD test and ON/OFF, and keeps the game layer out of them."""

from dataclasses import dataclass

from segbench.devices.ht113ra.spec.auto_off import IdleWatch
from segbench.devices.ht113ra.spec.betting import OPENING_BANK
from segbench.devices.ht113ra.spec.cues import Cues
from segbench.devices.ht113ra.spec.follower import Ht113raFollower
from segbench.devices.ht113ra.spec.turn import GAME_KEYS, Ht113raView
from segbench.spec.event_assembler import Press, Setup
from segbench.spec.record import Finding
from segbench.spec.scoreboard import Scoreboard
from segbench.trace.events import Key, Power
from segbench.turns.turn import SLOWEST_RESPONSE, SLOWEST_START


@dataclass(frozen=True)
class _Awaited:
    state: str  # "demo", or one of the modes
    clause: str
    since: float
    by: float


def _mode_of(view: Ht113raView | None) -> str:
    return "off" if view is None else view.screen if view.screen in ("off", "lcd_test") else "on"


class Ht113raPowerWatch:
    def __init__(self, setup: Setup, scoreboard: Scoreboard, follower: Ht113raFollower, cues: Cues) -> None:
        self._setup, self._scoreboard, self._follower, self._cues = setup, scoreboard, follower, cues
        self._response = setup.response_seconds
        self._mode = "unknown"  # or on, off, lcd_test, or stopped: in reset or without power
        self._view: Ht113raView | None = None
        self._awaited: _Awaited | None = None
        self._down: dict[str, float] = {}
        self._powered = True
        self._stopped_at = self._started_at = self._doubt_until = self._last_release = float("-inf")
        self._idle = IdleWatch(setup, scoreboard)
        self._keys_while_dark = False

    def pass_time(self, t: float) -> None:
        if self._awaited and t > self._awaited.by:
            self._time_out(self._awaited, t)
        if self._mode == "unknown" and self._view and t > self._doubt_until and not self._awaited:
            self._mode = _mode_of(self._view)
            if self._mode == "on":
                self._follower.restart(self._view, sure=False)
        if self._mode == "on" and self._view and self._view.screen != "off" and not self._down:
            self._idle.judge_still_on(t, self._view.picture)

    def is_restarting(self, t: float) -> bool:
        """The glass may then be caught half drawn."""
        return self._mode == "stopped" or t - self._started_at < self._response

    def see(self, view: Ht113raView) -> None:
        self._view, mode, awaited = view, _mode_of(view), self._awaited
        if awaited and awaited.state in (mode, view.screen):
            self._arrive(awaited, view)
        elif awaited and awaited.state == "demo" and view.ready:
            self._time_out(awaited, view.t)
        elif mode == self._mode:
            if mode == "on":
                self._follower.see(view)
        elif self._mode not in ("unknown", "stopped"):
            self._changed_unasked(mode, view)

    def press(self, press: Press) -> None:
        t, keys = press.t, press.keys
        if "RESET" in keys or self._mode == "stopped":
            return
        if self._awaited:
            self._hurried(self._awaited, t)
        sure = press.firm and not press.crowded and t > self._doubt_until
        if self._mode == "on" and self._idle.may_be_turning_off(t):
            sure = False
        if self._mode == "unknown":
            self._doubt_until = t + self._response
            self._cues.may_cut()
            if "MUTE" in keys:
                self._cues.press_mute(t, sure=False)
            self._follower.doubt(t)
        elif self._mode == "lcd_test":
            self._keys_while_dark = True
        elif keys <= set(GAME_KEYS) and (self._mode == "on" or sure):
            self._press_game_key(press, sure)
        else:
            self._press_other_key(press, sure and len(keys) == 1)

    def _press_game_key(self, press: Press, sure: bool) -> None:
        if self._mode == "off":
            self._keys_while_dark = True
            return
        if press.is_sure and self._follower.is_waiting:
            self._idle.surely_counted(press.t)
        self._follower.press(press, sure)

    def _press_other_key(self, press: Press, sure: bool) -> None:
        t, on = press.t, self._mode == "on"
        self._follower.interrupt(t)
        if not sure and (press.crowded or self._down or not press.keys.isdisjoint(GAME_KEYS)):
            self._follower.doubt(t)
        if "MUTE" in press.keys and (on or not sure):
            self._cues.press_mute(t, sure)
        if "ONOFF" in press.keys:
            self._cues.may_cut()
            if not on:  # a sound can come before the glass does
                self._cues.switch(t, off=False)
            if sure:
                self._await("off" if on else "on", "power.off" if on else "power.on", t, SLOWEST_RESPONSE)
            else:
                self._doubt_until = t + self._response
                self._cues.switch(t, off=False)

    def key(self, key: Key) -> None:
        self._idle.may_have_counted(key.t)
        if key.down:
            self._down[key.key] = key.t
        else:
            self._down.pop(key.key, None)
        self._follower.keys_down = bool(self._down)
        if key.key == "RESET" and key.down:
            self._stop(key.t)
        elif key.key == "RESET" and self._powered:
            self._start(key.t, "reset.restart")
        elif not key.down:
            self._last_release = key.t
            awaited = self._awaited
            if awaited and awaited.state == "lcd_test" and key.t - awaited.since < self._setup.firm_seconds:
                self._lose_mode(key.t)

    def power(self, power: Power) -> None:
        self._powered = power.power
        if not power.power:
            self._stop(power.t)
        elif "RESET" not in self._down:
            self._start(power.t, "power.batteries")

    def _stop(self, t: float) -> None:
        if self._mode == "lcd_test" and self._keys_while_dark:
            self._scoreboard.passed("lcd-test.lasts")
        if self._mode != "stopped":
            self._stopped_at = t
        self._mode, self._awaited, self._keys_while_dark = "stopped", None, False
        self._follower.stop()
        self._cues.switch(t, off=False)

    def _start(self, t: float, clause: str) -> None:
        firm = self._setup.firm_seconds
        self._follower.stop()
        self._mode, self._started_at = "unknown", t
        self._idle.woke(t)
        self._idle.may_have_counted(t)
        clean = t - self._stopped_at >= firm and t - self._last_release >= self._response / 10
        only_onoff_is_held = list(self._down) == ["ONOFF"] and t - self._down["ONOFF"] >= firm
        if clean and not self._down:
            self._await("demo", clause, t, SLOWEST_START)
            self._cues.restart(t, "reset.sound")
        elif clean and clause == "reset.restart" and only_onoff_is_held:
            self._await("lcd_test", "lcd-test.all-segments", t, SLOWEST_RESPONSE)
        else:
            self._lose_mode(t)

    def _lose_mode(self, t: float) -> None:
        self._mode, self._awaited, self._doubt_until = "unknown", None, t + 2 * self._response
        self._idle.lose_track()
        self._follower.stop()
        self._cues.restart(t, None)

    def _await(self, state: str, clause: str, t: float, within: float) -> None:
        self._awaited = _Awaited(state, clause, t, t + within)

    def _hurried(self, awaited: _Awaited, t: float) -> None:
        """A key came before the awaited picture did."""
        if awaited.state in ("on", "off"):
            self._time_out(awaited, t)
        else:
            self._lose_mode(t)

    def _arrive(self, awaited: _Awaited, view: Ht113raView) -> None:
        self._awaited = None
        if awaited.state == "demo":
            self._mode = "on"
            self._follower.restart(view, sure=True)
            if view.game != "blackjack" or (view.figure == "bank" and view.bank not in (0, OPENING_BANK)):
                self._violated(awaited.clause, view.t, "the demo of blackjack, with the score cleared")
                return
        else:
            if awaited.state == "on" and self._keys_while_dark:
                self._scoreboard.passed("power.stays-off")
            self._enter(awaited.state, view)
        self._scoreboard.passed(awaited.clause)

    def _time_out(self, awaited: _Awaited, t: float) -> None:
        view = self._view
        if view and awaited.state == view.screen:  # the picture was the same before
            self._arrive(awaited, view)
            return
        self._awaited = None
        unreadable = view is not None and view.screen == "unreadable"
        not_probed = view is not None and "?" in view.picture
        if not (unreadable and (not_probed or awaited.state == "demo")):  # those two give no verdict
            wanted = {"demo": "the demo", "lcd_test": "every segment lit"}.get(awaited.state)
            seen = "some segments dark" if unreadable and awaited.state == "lcd_test" else None
            self._violated(awaited.clause, t, wanted or f"the unit {awaited.state}", seen)
        if awaited.state == "lcd_test":
            self._mode = "stopped"  # nothing that follows a failed test means anything

    def _changed_unasked(self, mode: str, view: Ht113raView) -> None:
        if view.t > self._doubt_until and self._setup.has_keys:
            if self._mode == "lcd_test":
                self._violated("lcd-test.lasts", view.t, "every segment still lit")
            elif mode == "lcd_test":
                self._violated("lcd-test.all-segments", view.t, "no LCD test without RESET and ON/OFF")
            elif mode == "on":
                self._violated("power.stays-off", view.t, "the unit still off")
            else:
                self._idle.judge_turning_off(view.t, view.picture)
        if "lcd_test" in (mode, self._mode):
            self._lose_mode(view.t)
        else:
            self._enter(mode, view)

    def _enter(self, mode: str, view: Ht113raView) -> None:
        self._mode, self._keys_while_dark = mode, False
        if mode == "lcd_test":
            return
        self._follower.switch(view.t, on=mode == "on")
        self._cues.switch(view.t, off=mode == "off" and self._setup.has_keys and view.t > self._doubt_until)
        if mode == "on":
            self._idle.woke(view.t)
            self._follower.see(view)

    def _violated(self, clause: str, t: float, expected: str, seen: str | None = None) -> None:
        view = self._view
        seen = seen or (str(view) if view and view.screen != "off" else "a blank glass")
        self._scoreboard.violated(clause, Finding(t, expected, seen, view.picture if view else ""))
