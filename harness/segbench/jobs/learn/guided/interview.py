"""Asks the operator about a part of the glass, and keeps the map up to date with the answers."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from segbench.jobs.learn.guided.answers import Answers
from segbench.jobs.learn.guided.operator import Operator
from segbench.jobs.learn.guided.watcher import UnitWatcher
from segbench.observe.lcd.glass import GlassMap
from segbench.observe.reader import Reader
from segbench.support.errors import InputError
from segbench.trace.events import Picture
from segbench.trace.picture import bits

_WATCH_SECONDS = 5.5  # long enough for pictures that take turns


class Question(NamedTuple):
    label: str  # the prompt
    text: str
    statement: Callable[[str], str]  # makes one of the answer, or raises `InputError` to ask again
    fields: Sequence[str] = ()  # those that it is about; none for the lamps


class Interview:
    """What a `Learner` works with to learn a glass: the unit, the operator, the answers and the map."""

    glass: GlassMap  # from the first answer, or the first `update_map`, on

    def __init__(
        self, watcher: UnitWatcher, operator: Operator, answers: Answers, reader: type[Reader]
    ) -> None:
        self.watcher, self.operator, self.answers, self.reader = watcher, operator, answers, reader

    def update_map(self) -> None:
        """Makes the map anew from all the answers."""
        self.glass = self.operator.meanwhile(self.answers.glass)
        self.watcher.read_with(self.glass, self.reader)

    def watch(self, seconds: float = _WATCH_SECONDS) -> list[Picture]:
        """Waits, and gives the pictures that were on show meanwhile."""
        first = len(self.watcher.since_key) - 1
        self.watcher.session.wait(seconds)
        return self.watcher.since_key[first:]

    def unread(self, question: Question, picture: Picture) -> int:
        """How many of the question's fields or lamps cannot be read."""
        if question.fields:
            return sum(self.glass.read(picture.lcd).text[name] is None for name in question.fields)
        lit = bits(picture.lcd)[0]
        return sum(lit & mask not in (0, mask) for mask in map(self.glass.mask_of, self.glass.lamps))

    def ask(self, question: Question, pictures: Sequence[Picture], lead: str = "") -> str | None:
        """Returns the answer, which the map has taken in; or None if the operator skips the question."""
        refused = None
        while True:
            answer = self.operator.ask(lead + question.text, question.label)
            if answer.lower() == "skip":
                return None
            try:
                self.enter(question, pictures, answer)
            except InputError as error:
                self.operator.say(error.cause)
                continue
            try:
                self.update_map()
            except InputError as conflict:
                if answer == refused:
                    cause = f"{conflict.cause}\nCorrect that file, and then run this command again."
                    raise InputError(cause, conflict.path, conflict.line) from None
                self.answers.take_back()
                refused = answer
                self.operator.say(f"{conflict}\nLook again. If you are sure, give the same answer.")
            else:
                return answer

    def enter(self, question: Question, pictures: Sequence[Picture], answer: str) -> None:
        """Takes an answer without asking. Fields go by the fullest picture, and lamps by them all."""
        if question.fields:
            fullest = max(pictures, key=lambda picture: bits(picture.lcd)[0].bit_count())
            self.answers.state(question.statement(answer), fullest.t)
        else:
            self.answers.state(question.statement(answer), pictures[0].t, pictures[-1].t)
