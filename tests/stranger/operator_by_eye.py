"""Stands in for the person whom `segbench learn --bench` questions. It has the prompts and its eyes."""

import io
import math
import re
from contextlib import contextmanager, redirect_stderr
from unittest.mock import patch

from segbench.device.device import load_device
from segbench.dut.session import Session
from segbench.trace.events import Key, Picture
from segbench_fixtures.virtual.unit import Shown
from tests.stranger.eyes import describe

GLANCE_SECONDS = 2.4
LOOK_SECONDS = 5.4
OWN_GLASS = load_device("ht113ra").glass
_open_session = Session.opened


def own_sight(lcd):
    """The built-in HT113RA, as its own glass map reads it."""
    screen = OWN_GLASS.read(lcd)
    digits = screen.text["readout"].rjust(6).replace("L05E", "LOSE").replace("t1E", "tIE")
    cards = " ".join(screen.text[f"card{place}"] or "--" for place in range(1, 6))
    return digits, cards, screen.lit


def stranger_sight(lcd):
    """The digits, the cards and the legends."""
    seen = describe(lcd)
    digits = seen.digits
    for drawn, word in (("L055", "LOSS"), ("PU5H", "PUSH"), ("5P", "SP")):
        digits = digits.replace(drawn, word)
    marks = {
        f"{mark} {number}"
        for number, place in enumerate(seen.places, 1)
        for mark in ("hold", "highlight")
        if getattr(place, mark)
    }
    return digits, " ".join(place.card for place in seen.places), seen.legends | marks


class OperatorByEye:
    def __init__(self, sight=stranger_sight, second_hand="none", meddle=lambda number, answer: answer):
        self.sight, self.second_hand, self.meddle = sight, second_hand, meddle
        self.screen, self.answers = io.StringIO(), []

    @contextmanager
    def seated(self):
        with (
            patch("sys.stdin", self),
            redirect_stderr(self.screen),
            patch.object(Session, "opened", self._look_at),
        ):
            yield self

    def readline(self):
        question, _, label = self.screen.getvalue().rpartition("\n\n")[2].rpartition("\n")
        self._now = self._unit.time
        answer = self.meddle(len(self.answers), self._answer(question, label.strip("> ")))
        self.answers.append(answer)
        self.screen.write(f"{answer}\n")
        return f"{answer}\n"

    def _answer(self, question, label):
        if label in ("Name", "Meaning"):
            return self.second_hand if label == "Name" else "other"
        if ago := re.search(r"([0-9.]+) s ago", question):
            moment = self._now - float(ago[1])
            sights = self._between(moment, moment)
        else:
            sights = self._between(max(self._now - LOOK_SECONDS, self._waiting_since()), self._now)
        if label == "Legends":
            ever = set().union(*(legends for _, _, legends in sights))
            flashing = {name for name in ever if any(name not in legends for _, _, legends in sights)}
            return ", ".join(name + "*" * (name in flashing) for name in sorted(ever))
        if label == "Legend":
            lit = next(legends for _, cards, legends in sights if cards.startswith("XX"))
            return next(name for name in lit if name.lower() in ("player", "dealer"))
        known = re.search("Leave out `(.*?)`", question)
        shown = [sight[label == "Cards"] for sight in sights]
        text = next(each for each in reversed(shown) if not known or each.strip() != known[1])
        return (
            text if label == "Cards" else text.strip() if text.strip().isdigit() else text.replace(" ", "_")
        )

    def _waiting_since(self):
        """A person does not count what was still settling after the last key."""
        long_ago = self._now - self._last_key > LOOK_SECONDS
        return self._last_key if long_ago else max(self._last_key + 0.4, self._now - GLANCE_SECONDS)

    def _between(self, start, end):
        first = max(n for n, (t, _) in enumerate(self._pictures) if t <= start)
        return [self.sight(lcd) for t, lcd in self._pictures[first:] if t <= end]

    def _look_at(self, *arguments):
        self._unit, self._pictures, self._last_key = _open_session(*arguments), [], 0.0
        self._unit.listen(self._notice)
        target = self._unit.bench_target
        self._has_camera = bool(target.bench.camera)
        if self._has_camera:  # whose pictures are not what a person sees
            self._pictures.append((-math.inf, target.bench.virtual.unit.shown))
            target.bench.virtual.unit.listeners.append(self._see_the_glass)
        return self._unit

    def _see_the_glass(self, changes):
        since_start = self._unit.bench_target.bench.feed.since_start
        self._pictures += [(since_start(each.t), each.picture) for each in changes if isinstance(each, Shown)]

    def _notice(self, event):
        if isinstance(event, Picture) and not self._has_camera:
            self._pictures.append((event.t, event.lcd))
        elif isinstance(event, Key):
            self._last_key = event.t
