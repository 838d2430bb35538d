"""The HT113RA's monitor: hands each fact to the part that judges it."""

from segbench.cards.fairness import judge_fairness
from segbench.devices.ht113ra.spec.cues import SPEECH, Cues, clause_of
from segbench.devices.ht113ra.spec.follower import Ht113raFollower
from segbench.devices.ht113ra.spec.power import Ht113raPowerWatch
from segbench.devices.ht113ra.spec.rounds import Ht113raRounds
from segbench.devices.ht113ra.spec.turn import FIELDS, Ht113raView
from segbench.spec.event_assembler import Observation, Press, Setup, Sound
from segbench.spec.scoreboard import Scoreboard
from segbench.spec.spec import Monitor, is_under
from segbench.trace.events import End, Event, Key, Line, Power, Stacked

_NEED_KEYS = (
    *("keys", "mute", "reset", "lcd-test", "game.waits", "sound.wrong-key", "speech.muted"),
    *("power.off", "power.on", "power.stays-off", "power.resume", "power.auto-off"),
    *("bet.up", "bet.down", "bet.maximum", "bet.minimum", "poker.hold", "poker.release"),
    *("guess.big", "guess.small", "guess.ace", "deck.as-drawn"),
)
_LONGEST_TUNE = 3.0
_NEED_TONES = ("sound", "mute", "reset.sound")


class Ht113raMonitor(Monitor):
    def __init__(self, setup: Setup, scoreboard: Scoreboard) -> None:
        super().__init__(setup, scoreboard)
        self._require_fields(FIELDS)
        lacking = [
            *(() if setup.has_keys else _NEED_KEYS),
            *(() if setup.has_tones else _NEED_TONES),
            *(() if setup.has_every_key else ("power.auto-off",)),  # any key starts the time afresh
            *(map(clause_of, SPEECH & setup.unseen_lines)),
            *(("speech.pattern",) if SPEECH & setup.unseen_lines else ()),
            *(() if SPEECH & setup.lines - setup.unseen_lines else ("speech",)),
        ]
        scoreboard.unobservable = frozenset(
            name for name in scoreboard.clauses if any(is_under(name, prefix) for prefix in lacking)
        )
        self._cues = Cues(setup, scoreboard)
        self._rounds = Ht113raRounds(setup, scoreboard, self._cues)
        self._follower = Ht113raFollower(setup, scoreboard, self._rounds, self._cues)
        self._power = Ht113raPowerWatch(setup, scoreboard, self._follower, self._cues)
        self._screen = "off"
        self._deaf_until: float | None = None

    @property
    def cards_left(self) -> int | None:
        """In the deck, as of the last round that a key has followed."""
        return self._rounds.deck.left

    def judge(self, fact: Event) -> None:
        if type(fact) is Line and not fact.on:
            return
        if self._deaf_until is None:  # a recording may begin in the middle of a tune
            self._deaf_until = fact.t + (0 if type(fact) is Power else _LONGEST_TUNE)
        if fact.t < self._deaf_until and type(fact) in (Sound, Line):
            return
        self._power.pass_time(fact.t)
        self._follower.pass_time(fact.t)
        if type(fact) is Observation:
            self._see(fact)
        elif type(fact) is Sound:
            self._cues.hear(fact)
            self._follower.note(fact)
        elif type(fact) is Line:
            self._cues.trigger(fact)
            self._follower.note(fact)
        elif type(fact) is Key:
            self._power.key(fact)
        elif type(fact) is Press:
            self._power.press(fact)
            if self.setup.unseen_lines:  # the key may set off a voice that we cannot see
                self._cues.may_cut()
        elif type(fact) is Stacked:
            self._follower.stack(fact)
        elif type(fact) is Power:
            self._power.power(fact)
        elif type(fact) is End:
            self._follower.stop()
            self._rounds.deck.forget()
            judge_fairness(self.scoreboard, fact.t, self._cues.picture)
            self._cues.finish(fact.t, self.assembler.silent_since)

    def _see(self, observation: Observation) -> None:
        view = Ht113raView(observation)
        self._cues.picture = view.picture
        if view.screen == "unreadable" and not self._power.is_restarting(view.t):
            self._cannot_read(observation)
        elif view.screen == "demo" and self._screen == "game_over":
            self._cues.restart_after_game(view.t)
        if view.screen != "off":
            self._screen = view.screen
        self._power.see(view)
