"""Judges ON/OFF, sleep and restarts."""

from dataclasses import dataclass
from typing import Literal

from segbench.devices.poker_3in1.spec.sound import SoundWatch
from segbench.devices.poker_3in1.spec.terms import HOLDEM, ONOFF
from segbench.spec.event_assembler import Press, Setup
from segbench.spec.record import Finding, Measurement
from segbench.spec.scoreboard import Scoreboard
from segbench.trace.events import Key
from segbench.turns.turn import SLOWEST_RESPONSE, SLOWEST_START, View

# Three minutes less 20%; and three minutes on a clock that is 20% slow, with 2% for its drift.
EARLIEST_SLEEP, LATEST_SLEEP = 144.0, 229.5
_NEVER = float("-inf")

Mode = Literal["on", "off", "asleep", "dark"]  # dark is one of the two before it
_WHAT_ONOFF_DOES = {"on": "power.off", "off": "power.on", "asleep": "sleep.wake", "dark": "power.on"}
_WHAT_KEEPS_IT_DARK = {"off": "power.stays-off", "asleep": "sleep.stays"}


@dataclass
class _Awaited:
    clause: str
    by: float
    any_screen: bool = False  # it is not known whether the unit was off or asleep


class PowerWatch:
    def __init__(self, setup: Setup, scoreboard: Scoreboard, sound: SoundWatch) -> None:
        self._setup, self._scoreboard, self._sound = setup, scoreboard, sound
        self.mode: Mode | None = None  # None while it is changing, or in doubt
        self._view = self._last_lit = View()
        self._awaited: _Awaited | None = None
        self._down: set[str] = set()
        self._stopped = self._keys_while_dark = False
        self._doubt_until = 0.0
        # The idle time began between these: the last key that must have counted, and the last that may.
        self._surely_active = self._active_before = _NEVER
        self._maybe_active: float | None = None

    def is_sure(self, press: Press) -> bool:
        """It must count, as the unit cannot be going to sleep at this very moment."""
        drowsy = self.mode == "on" and press.t - self._surely_active > EARLIEST_SLEEP - SLOWEST_RESPONSE
        return press.is_sure and self.mode is not None and not drowsy

    def pass_time(self, t: float) -> None:
        if self._stopped or ONOFF in self._down:
            return
        if self._awaited and t > self._awaited.by:
            self._arrive(self._awaited.clause, t)
        dark = self._view.screen == "off"  # perhaps only because it is starting
        sure_from = self._doubt_until + (SLOWEST_START if dark else 0)
        if not self.mode and not self._awaited and t > sure_from:
            self.mode = "dark" if dark else "on"
        idle = 0.0 if self._maybe_active is None or self._down else t - self._maybe_active
        if self.mode == "on" and idle > LATEST_SLEEP:
            self._violated("sleep.after", t, f"sleep within {LATEST_SLEEP:g} s", f"it on at {idle:.0f} s")
            self._maybe_active = None

    def see(self, view: View) -> None:
        was_dark, dark = self._view.screen == "off", view.screen == "off"
        if dark and not was_dark:
            self._last_lit = self._view
        elif was_dark and not dark:
            self._surely_active = self._active_before = view.t - SLOWEST_RESPONSE
        self._view = view
        if self._awaited and self._awaited.any_screen and not dark:
            self._doubt(view.t)
        elif self._awaited:
            if self._is_answer(self._awaited.clause, view):
                self._arrive(self._awaited.clause, view.t)
        elif self.mode == "on" and dark:
            self._fall_asleep(view.t)
        elif self.mode and self.mode != "on" and not dark:
            if self._setup.has_keys and self.mode != "dark":
                self._violated(_WHAT_KEEPS_IT_DARK[self.mode], view.t, "a blank glass until ON/OFF")
            self._doubt(view.t)

    def _is_answer(self, clause: str, view: View) -> bool:
        if clause == "power.off":
            return view.screen == "off"
        return view.ready or (clause == "sleep.wake" and view.screen == self._last_lit.screen)

    def press(self, press: Press) -> None:
        t, mode = press.t, self.mode
        if self._stopped:
            return
        if self._awaited or (ONOFF in press.keys and not self.is_sure(press)):
            self._doubt(t)
        elif ONOFF in press.keys and mode:
            if mode in _WHAT_KEEPS_IT_DARK and self._keys_while_dark:
                self._scoreboard.passed(_WHAT_KEEPS_IT_DARK[mode])
            if mode == "off":
                self._sound.reset(t)
            elif mode == "asleep":
                self._sound.wake(t)
            self._await(_WHAT_ONOFF_DOES[mode], t, any_screen=mode == "dark")
        elif mode != "on":
            self._keys_while_dark = True
        elif press.is_sure:
            self._active_before, self._surely_active = self._surely_active, t

    def key(self, key: Key) -> None:
        if key.down:
            self._down.add(key.key)
            return
        self._down.discard(key.key)
        if key.key == ONOFF and self._awaited:  # a unit may act on the release
            self._await(self._awaited.clause, key.t, any_screen=self._awaited.any_screen)
        elif key.key == ONOFF and not self.mode:
            self._doubt(key.t)

    def touch(self, t: float) -> None:
        """Any key or switch has moved."""
        self._maybe_active = t

    def stop(self, t: float) -> None:
        self._stopped = True
        self._doubt(t)

    def start(self, t: float, *, sure: bool) -> None:
        self._stopped, self._maybe_active = False, t
        self._doubt(t)
        if sure:
            self._sound.reset(t)
            self._await("power.restart", t)

    def _await(self, clause: str, t: float, *, any_screen: bool = False) -> None:
        self.mode, self._keys_while_dark = None, False
        within = SLOWEST_RESPONSE if clause == "power.off" else SLOWEST_START
        self._awaited = _Awaited(clause, t + within, any_screen)

    def _doubt(self, t: float) -> None:
        self.mode, self._awaited, self._doubt_until = None, None, t + SLOWEST_RESPONSE
        self._sound.forget(t)

    def _arrive(self, clause: str, t: float) -> None:
        """The answer has come, or is overdue."""
        view = self._view
        if clause == "power.off":
            expected, right = "a blank glass", view.screen == "off"
        elif clause == "sleep.wake":
            expected, right = "the unit awake", view.screen != "off"
        else:
            expected, right = "the menu, on holdem", (view.screen, view["game"]) == ("menu", HOLDEM.name)
        if not right:
            self._violated(clause, t, expected)
            self._doubt(t)
            return
        self._scoreboard.passed(clause)
        self.mode, self._awaited = "off" if clause == "power.off" else "on", None
        if clause == "power.off":
            self._sound.go_dark(t)
        elif clause == "sleep.wake":
            self._judge_resume(self._last_lit, view)

    def _judge_resume(self, old: View, new: View) -> None:
        if old.screen == "counting":  # it may have moved on by one, or by half of one
            expected = f"the count going on, with {old['bank'] + old['pot']} in all"
            right = new.screen == "counting" and abs(new["bank"] + new["pot"] - old["bank"] - old["pot"]) <= 1
        elif old.ready:
            expected, right = str(old), new.state == old.state
        else:
            return
        if right:
            self._scoreboard.passed("sleep.resume")
        else:
            self._violated("sleep.resume", new.t, expected)

    def _fall_asleep(self, t: float) -> None:
        self.mode, self._keys_while_dark = "asleep", False
        self._sound.go_dark(t)
        too_late = t - self._surely_active < self._setup.response_seconds
        longest = t - (self._active_before if too_late else self._surely_active)
        if self._maybe_active is None or not self._setup.has_keys:
            self._doubt(t)
        elif longest < EARLIEST_SLEEP:
            self._measured(longest)
            clause = "keys.held" if ONOFF in self._down else "sleep.after"
            self._violated(clause, t, f"on for {EARLIEST_SLEEP:g} s at least", f"off at {longest:.1f} s")
            self._doubt(t)
        elif (shortest := t - self._maybe_active) >= EARLIEST_SLEEP:
            self._measured(shortest)
            self._scoreboard.passed("sleep.after")
        elif self._down or shortest < SLOWEST_RESPONSE:
            self._doubt(t)

    def _measured(self, idle: float) -> None:
        limits = EARLIEST_SLEEP, LATEST_SLEEP
        self._scoreboard.measured(Measurement("sleep", round(idle, 2), "s", *limits, "sleep.after"))

    def _violated(self, clause: str, t: float, expected: str, seen: str | None = None) -> None:
        view = self._view
        if view.screen != "unreadable":
            seen = seen or ("a blank glass" if view.screen == "off" else str(view))
            self._scoreboard.violated(clause, Finding(t, expected, seen, view.picture))
