"""Judges sounds and speech triggers: each at its moment, none at another, and none while muted."""

from collections import Counter, deque
from collections.abc import Sequence

from segbench.devices.ht113ra.spec.script import Account
from segbench.devices.ht113ra.spec.turn import Ht113raTurn, Ht113raView
from segbench.observe.fields import shown
from segbench.spec.event_assembler import Setup, Sound
from segbench.spec.record import Finding
from segbench.spec.scoreboard import Scoreboard
from segbench.trace.events import Line

SPEECH = frozenset(f"speech_{name}" for name in ("shuffle", "deal", "money_in", "money_drop", "lose", "win"))
_ANY_TIME = frozenset({"prompt"})  # a unit may remind the player as often as it likes
_LONGEST_EFFECT = 30.0
_BACK_TO_BACK = 0.01


def clause_of(cue: str) -> str:
    group = "speech" if cue in SPEECH else "sound"
    return f"{group}.{cue.removeprefix('speech_').replace('_', '-')}"


class Cues:
    def __init__(self, setup: Setup, scoreboard: Scoreboard) -> None:
        self._setup, self._scoreboard = setup, scoreboard
        self._lines = SPEECH & setup.lines - setup.unseen_lines
        self.muted: bool | None = None
        self.sound_owed_to: str | None = None
        self.picture = ""
        self._off = False
        self._changed_at = float("-inf")  # when MUTE or the power last may have cut a sound
        self._sound: Sound | None = None
        self._cut_allowed = False
        self._must_stop: tuple[str, float] | None = None
        self._unfinished: deque[Account] = deque()  # a sound has no name until it is over

    def press_mute(self, t: float, sure: bool) -> None:
        self.muted = not self.muted if sure and self.muted is not None else None
        self.sound_owed_to = "mute.resumes" if self.muted is False else None
        self._silence(t, "mute.silences" if self.muted else None)

    def switch(self, t: float, *, off: bool) -> None:
        self._off = off
        self._silence(t, "power.off" if off else None)

    def restart(self, t: float, clause: str | None) -> None:
        """With no clause, we cannot be sure that the unit did restart."""
        self.sound_owed_to = clause if self.muted or self.sound_owed_to == clause else None
        self.muted, self._off = False if clause else None, False
        self._silence(t, None)

    def restart_after_game(self, t: float) -> None:
        sure = self.muted is not None and t - self._changed_at > 2 * self._setup.response_seconds
        self.restart(t, "game.over" if sure else None)

    def may_cut(self) -> None:
        self._cut_allowed = True

    def _silence(self, t: float, clause: str | None) -> None:
        self._changed_at, self._cut_allowed = t, True
        playing = self._sound and (self._sound.end is None or self._sound.end > t)
        if clause and playing and not self._must_stop:
            self._must_stop = clause, t + self._setup.response_seconds

    def hear(self, sound: Sound) -> None:
        self._finish_sound(sound.t)
        settled = sound.t - self._changed_at > self._setup.response_seconds
        self._sound, self._cut_allowed = sound, not settled
        if settled and (self.muted or self._off):
            self._violated("power.off" if self._off else "mute.silences", sound.t, "silence", "a sound")
        if settled:
            self.muted = False if self._setup.has_keys else None
        self.catch_up(sound.t)

    def trigger(self, line: Line) -> None:
        if self._sound and line.t - self._sound.t > _BACK_TO_BACK:
            self._cut_allowed = True  # the buzzer may give way to a voice
        if self.muted and line.t - self._changed_at > self._setup.response_seconds:
            self._violated("speech.muted", line.t, "no voice", line.line)

    def expect(self, account: Account) -> None:
        turn = account.turn
        if turn.ambiguous or (turn.muted is None and not turn.sounds and not turn.lines):
            return
        if turn.muted and turn.audible:
            if account.required - SPEECH and not turn.sounds and len(turn.keys) == 1:
                self._scoreboard.passed("mute.silences")
            if account.required & self._lines and not turn.lines and len(turn.keys) == 1:
                self._scoreboard.passed("speech.muted")
            return
        self._unfinished.append(account)

    def catch_up(self, t: float, *, final: bool = False) -> None:
        while self._unfinished:
            sounds = self._unfinished[0].turn.sounds
            if sounds and sounds[-1].end is None and t - sounds[-1].t < _LONGEST_EFFECT and not final:
                return
            self._judge(self._unfinished.popleft())

    def finish(self, t: float, silent_since: float | None) -> None:
        if self._sound and self._sound.end is None:
            self._sound.end, self._cut_allowed = silent_since or t, True
        self._finish_sound(float("inf"))
        self.catch_up(t, final=True)

    def _finish_sound(self, next_begins: float) -> None:
        sound, must_stop, self._must_stop = self._sound, self._must_stop, None
        if sound is None or sound.end is None:
            return
        if must_stop and sound.end > must_stop[1]:
            self._violated(
                must_stop[0], must_stop[1], "the sound stopped", f"it go on until {sound.end:.2f} s"
            )
        if sound.whole:
            self._scoreboard.passed("sound.whole")
        elif sound.could_be and not self._cut_allowed and self._setup.has_keys:
            cut_by_next = next_begins - sound.end < max(_BACK_TO_BACK, self._longest_rest(sound.could_be))
            if not cut_by_next:
                self._violated("sound.whole", sound.end, f"all of {shown(sound.could_be)}", "it cut short")

    def _longest_rest(self, names: frozenset[str]) -> float:
        notes = [note for name in names for note in self._setup.sounds[name].notes]
        return 1.5 * max((note.seconds for note in notes if not note.hz), default=0.0)

    def _judge(self, account: Account) -> None:
        turn = account.turn
        sure_of_key = len(turn.keys) == 1 and self._setup.has_keys
        complete = sure_of_key and turn.muted is False and turn.audible
        if complete and turn.sound_owed_to and account.required - SPEECH and self._setup.has_tones:
            if not turn.sounds:
                self._scoreboard.violated(turn.sound_owed_to, turn.after.finding("the sound on", "silence"))
                self.muted = None
                return
            self._scoreboard.passed(turn.sound_owed_to)
            if self.sound_owed_to == turn.sound_owed_to:
                self.sound_owed_to = None
        allowed = {
            *account.cues,
            *account.permitted,
            *_ANY_TIME,
            *(["wrong_key"] if turn.ignored_keys else []),
        }
        if self._setup.has_tones:
            # With a sound map, a sound that it did not name can neither pass nor fail a clause.
            named = [sound for sound in turn.sounds if sound.could_be is not None or not self._setup.sounds]
            heard = [(sound.t, sound.could_be) for sound in named]
            all_heard = complete and len(heard) == len(turn.sounds)
            cues = [cue for cue in account.cues if cue not in SPEECH]
            self._compare(account, "sound", cues, heard, allowed if sure_of_key else None, all_heard)
        if self._lines:
            heard = [(turn.after.t, frozenset({line.line})) for line in turn.lines if line.line in SPEECH]
            cues = [cue for cue in account.cues if cue in self._lines]
            self._compare(account, "speech", cues, heard, allowed if sure_of_key else None, complete)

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
        turn, scoreboard, faults = account.turn, self._scoreboard, 0
        for cue in account.required.intersection(cues):
            if any(names is None or cue in names for _, names in heard):
                scoreboard.passed(clause_of(cue))
            elif complete:
                faults += 1
                scoreboard.violated(
                    clause_of(cue), turn.after.finding(f"{cue} after {turn.keys[0]}", _told(heard))
                )
        for t, names in heard:
            if names is None:
                continue
            if not names:
                faults += 1
                self._violated("sound.known", t, "one of the 13 effects", "another sound", _view_at(turn, t))
            elif allowed is not None and names.isdisjoint(allowed):
                faults += 1
                expected = f"{shown(tuple(cues))} after {turn.keys[0]}"
                self._violated(clause_of(min(names)), t, expected, _told(heard), _view_at(turn, t))
            elif group == "sound":
                scoreboard.passed("sound.known")
        if complete and not faults and (cues or heard) and all(names for _, names in heard):
            if _can_pair(cues, [names for _, names in heard if names]):
                scoreboard.passed(f"{group}.pattern")
            else:
                scoreboard.violated(f"{group}.pattern", turn.after.finding(shown(tuple(cues)), _told(heard)))

    def _violated(
        self, clause: str, t: float, expected: str, seen: str, view: Ht113raView | None = None
    ) -> None:
        self._scoreboard.violated(clause, Finding(t, expected, seen, view.picture if view else self.picture))


def _view_at(turn: Ht113raTurn, t: float) -> Ht113raView:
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
