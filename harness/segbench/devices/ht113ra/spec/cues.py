"""Judges sounds and speech triggers: each at its moment, and none at another."""

import math
from collections import Counter, deque
from collections.abc import Sequence

from segbench import BATTERIES, RESET, Monitor, Press, Sound, Turn, View, Watch, shown
from segbench.devices.ht113ra.spec.checks import (
    Account,
)

SPEECH = frozenset(f"speech_{name}" for name in ("shuffle", "deal", "money_in", "money_drop", "lose", "win"))
_ANY_TIME = frozenset({"prompt"})  # a unit may remind the player as often as it likes
_LONGEST_TUNE, _LONGEST_EFFECT = 3.0, 30.0
_BACK_TO_BACK = 0.01


def clause_of(cue: str) -> str:
    group = "speech" if cue in SPEECH else "sound"
    return f"{group}.{cue.removeprefix('speech_').replace('_', '-')}"


class Cues(Watch):
    due = math.inf

    def __init__(self, monitor: Monitor) -> None:
        super().__init__(monitor)
        self._lines = SPEECH & self.setup.lines - self.setup.unseen_lines
        self._deaf_until: float | None = None  # a recording may begin in the middle of a tune
        self._switched_at = -math.inf  # when MUTE or the power last may have cut a sound
        self._sound: Sound | None = None
        self._cut_allowed = self._is_game_over = False
        self._unfinished: deque[Account] = deque()  # a sound has no name until it is over

    def start(self, t: float, cause: str | None) -> None:
        self._deaf_until = t

    def _is_deaf(self, t: float) -> bool:
        if self._deaf_until is None:
            self._deaf_until = t + _LONGEST_TUNE
        return t < self._deaf_until

    def see(self, view: View) -> None:
        if view.screen != "off":
            if self._is_game_over and view.ready:
                self.assume_sound_on("game.over")
                self.switched(view.t)
            self._is_game_over = view.screen == "game_over"

    def press(self, press: Press) -> None:
        if "MUTE" in press.keys or "ONOFF" in press.keys:
            self.switched(press.t)
        elif self.setup.unseen_lines:  # the key may set off a voice that we cannot see
            self._cut_allowed = True

    def stop(self, t: float) -> None:
        self._is_game_over = False

    def switched(self, t: float) -> None:
        self._switched_at, self._cut_allowed = t, True

    def hear(self, sound: Sound) -> None:
        if not self._is_deaf(sound.t):
            self._finish_sound(sound.t)
            self._sound = sound
            self._cut_allowed = sound.t - self._switched_at <= self.setup.response_seconds
            self._catch_up(sound.t)

    def line(self, t: float, name: str, on: bool) -> None:
        if on:
            if self._sound and t - self._sound.t > _BACK_TO_BACK:
                self._cut_allowed = True  # the buzzer may give way to a voice
            if self.is_muted:
                self.violated("speech.muted", "no voice", name)

    def told(self, news: object) -> None:
        if not isinstance(news, Account) or news.turn.key in (RESET, BATTERIES):
            return
        turn = news.turn
        is_unknown = turn.muted is None and not turn.sounds and not turn.lines
        if turn.ambiguous or is_unknown or self._is_deaf(turn.t):
            return
        if not turn.muted or turn.interrupted:
            self._unfinished.append(news)
            self._catch_up(self.view.t)
        elif turn.is_sure:
            if news.required - SPEECH and not turn.sounds:
                self.passed("mute.silences")
            if news.required & self._lines and not turn.lines:
                self.passed("speech.muted")

    def end(self, t: float) -> None:
        self._finish_sound(math.inf)
        self._catch_up(math.inf)

    def _catch_up(self, t: float) -> None:
        while self._unfinished:
            sounds = self._unfinished[0].turn.sounds
            if sounds and sounds[-1].end is None and t - sounds[-1].t < _LONGEST_EFFECT:
                return
            self._judge(self._unfinished.popleft())

    def _finish_sound(self, next_begins: float) -> None:
        sound = self._sound
        if sound is None or sound.end is None:
            return
        if sound.whole:
            self.passed("sound.whole")
        elif sound.could_be and not self._cut_allowed and self.setup.has_keys:
            cut_by_next = next_begins - sound.end < max(_BACK_TO_BACK, self._longest_rest(sound.could_be))
            if not cut_by_next:
                self.violated("sound.whole", f"all of {shown(sound.could_be)}", "it cut short")

    def _longest_rest(self, names: frozenset[str]) -> float:
        notes = [note for name in names for note in self.setup.sounds[name].notes]
        return 1.5 * max((note.seconds for note in notes if not note.hz), default=0.0)

    def _judge(self, account: Account) -> None:
        turn = account.turn
        complete = turn.is_sure and turn.muted is False and not turn.interrupted
        if complete and turn.sound_rests_on and not turn.sounds and self.setup.has_tones:
            if account.required - SPEECH:
                self.violated(turn.sound_rests_on, "the sound on", "silence", turn.after)
            return
        allowed = {
            *account.cues,
            *account.permitted,
            *_ANY_TIME,
            *(["wrong_key"] if turn.ignored_keys else []),
        }
        if self.setup.has_tones:
            # With a sound map, a sound that it did not name can neither pass nor fail a clause.
            named = [sound for sound in turn.sounds if sound.could_be is not None or not self.setup.sounds]
            heard = [(sound.t, sound.could_be) for sound in named]
            all_heard = complete and len(heard) == len(turn.sounds)
            cues = [cue for cue in account.cues if cue not in SPEECH]
            self._compare(account, "sound", cues, heard, allowed if turn.is_sure else None, all_heard)
        if self._lines:
            heard = [(turn.after.t, frozenset({line})) for line in turn.lines if line in SPEECH]
            cues = [cue for cue in account.cues if cue in self._lines]
            self._compare(account, "speech", cues, heard, allowed if turn.is_sure else None, complete)

    def _compare(
        self,
        account: Account,
        group: str,
        cues: Sequence[str],
        heard: Sequence[tuple[float, frozenset[str] | None]],
        allowed: set[str] | None,
        complete: bool,
    ) -> None:
        """`heard` gives the names that each could have; None is any name."""
        turn, faults = account.turn, 0
        for cue in account.required.intersection(cues):
            if any(names is None or cue in names for _, names in heard):
                self.passed(clause_of(cue))
            elif complete:
                faults += 1
                self.violated(clause_of(cue), f"{cue} after {turn.key}", _told(heard), turn.after)
        for t, names in heard:
            if names is None:
                continue
            if not names:
                faults += 1
                self.violated("sound.known", "one of the 13 effects", "another sound", _view_at(turn, t))
            elif allowed is not None and names.isdisjoint(allowed):
                faults += 1
                expected = f"{shown(tuple(cues))} after {turn.key}"
                self.violated(clause_of(min(names)), expected, _told(heard), _view_at(turn, t))
            elif group == "sound":
                self.passed("sound.known")
        if complete and not faults and (cues or heard) and all(names for _, names in heard):
            if _can_pair(cues, [names for _, names in heard if names]):
                self.passed(f"{group}.pattern")
            else:
                self.violated(f"{group}.pattern", shown(tuple(cues)), _told(heard), turn.after)


def _view_at(turn: Turn, t: float) -> View:
    return next((view for view in turn.views if view.t >= t), turn.after)


def _told(heard: Sequence[tuple[float, frozenset[str] | None]]) -> str:
    return " ".join("/".join(sorted(names or ["unknown"])) for _, names in heard) or "silence"


def _can_pair(cues: Sequence[str], heard: Sequence[frozenset[str]]) -> bool:
    if len(cues) != len(heard):
        return False
    left = Counter(cues)
    left.subtract(min(names) for names in heard if len(names) == 1)
    vague = [names for names in heard if len(names) > 1]
    return all(0 <= count <= sum(cue in names for names in vague) for cue, count in left.items())
