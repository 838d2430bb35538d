"""Asks about whatever part of the glass the map cannot yet read."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise

from segbench.cards.deck import COVERED, EMPTY
from segbench.devices.ht113ra.reader import Ht113raReader
from segbench.devices.ht113ra.readout import MEANINGS, as_drawn, parse_readout
from segbench.jobs.learn.guided import wording
from segbench.jobs.learn.guided.answers import Answers
from segbench.jobs.learn.guided.inference import (
    CARD_FIELDS,
    cards_by_their_strokes,
    confused_pair,
    marks_in_a_shuffle,
)
from segbench.jobs.learn.guided.operator import Operator
from segbench.jobs.learn.guided.table import UnitWatcher
from segbench.observe.lcd.glass import GlassMap
from segbench.support.errors import InputError
from segbench.trace.events import Picture
from segbench.trace.picture import bits, union

_WATCH_SECONDS = 5.5  # long enough for hands that take turns
_SHORTEST_WORD, _LATELY_SECONDS = 0.5, 1.5


@dataclass(frozen=True)
class GlassPart:
    label: str
    question: str
    statement: Callable[[str], str]
    fields: Sequence[str] = ()  # none for the legends


CARDS = GlassPart(
    "Cards",
    "Which cards show, from the left? Write like `AS 10H XX -- QD`: XX is a back, and -- an empty place.",
    wording.cards_statement,
    CARD_FIELDS,
)
DIGITS = GlassPart(
    "Digits",
    "What do the digits show? For anything but a number give all six places, with _ for a blank.",
    wording.digits_statement,
    ("readout",),
)
LEGENDS = GlassPart(
    "Legends",
    "Which legends and marks show? Put * after any that comes and goes, as in `poker, $*, highlight 1 3`.",
    wording.legends_statement,
)
SIDE = GlassPart(
    "Legend", "Is PLAYER or DEALER lit with the covered card?", wording.side_statement, ("card1",)
)


class Interview:
    glass: GlassMap  # from the first `think` on

    def __init__(self, table: UnitWatcher, operator: Operator, answers: Answers) -> None:
        self._table, self._operator, self._answers = table, operator, answers

    def think(self) -> None:
        """Makes the map anew from all the answers."""
        self.glass = self._operator.meanwhile(self._answers.glass)
        self._hand_over()

    def watch(self, seconds: float = _WATCH_SECONDS) -> list[Picture]:
        """The pictures of a unit that is waiting for a key."""
        first = len(self._table.since_key) - 1
        self._table.session.wait(seconds)
        return self._table.since_key[first:]

    def unread(self, part: GlassPart, picture: Picture) -> int:
        """How many of the part's fields or lamps cannot be read."""
        if part.fields:
            return sum(self.glass.read(picture.lcd).text[name] is None for name in part.fields)
        lit = bits(picture.lcd)[0]
        return sum(lit & mask not in (0, mask) for mask in map(self.glass.mask_of, self.glass.lamps))

    def ask(self, part: GlassPart, pictures: Sequence[Picture], lead: str = "") -> str | None:
        """Returns the answer, which the map has taken in; or None if the operator skips the question."""
        refused = None
        while True:
            answer = self._operator.ask(lead + part.question, part.label)
            if answer.lower() == "skip":
                return None
            try:
                self.enter(part, pictures, answer)
            except InputError as error:
                self._operator.say(error.cause)
                continue
            try:
                self.think()
            except InputError as conflict:
                if answer == refused:
                    cause = f"{conflict.cause}\nCorrect that file, and then run this command again."
                    raise InputError(cause, conflict.path, conflict.line) from None
                self._answers.take_back()
                refused = answer
                self._operator.say(f"{conflict}\nLook again. If you are sure, give the same answer.")
                continue
            if part is DIGITS:
                self._learn_word(answer)
            return answer

    def enter(self, part: GlassPart, pictures: Sequence[Picture], answer: str) -> None:
        if part.fields:
            fullest = max(pictures, key=lambda picture: bits(picture.lcd)[0].bit_count())
            self._answers.state(part.statement(answer), fullest.t)
        else:
            self._answers.state(part.statement(answer), pictures[0].t, pictures[-1].t)

    def catch_up(self, *, on_the_past: bool = True) -> None:
        """After a key, asks about a word that came and went, and about what is on show."""
        table = self._table
        self.infer(table.since_key)
        if table.fields.get("ready") and on_the_past:
            self._ask_about_the_past()
        if table.fields.get("ready") and not (on_the_past and self._has_lately_lit_an_unknown_legend()):
            return
        pictures = self.watch()
        self.infer(pictures)
        left_for_later = 2 if self._mixes_up_the_hands else 0  # PLAYER and DEALER have their own question
        if any(self.unread(LEGENDS, picture) > left_for_later for picture in pictures):
            self.ask(LEGENDS, pictures)
        for part in (DIGITS, CARDS):
            self._ask_if_unread(part, pictures)
        covered = [each for each in pictures if self.glass.read(each.lcd).text["card1"] == COVERED]
        if self._mixes_up_the_hands and any(self.unread(LEGENDS, each) for each in covered):
            self.ask(SIDE, covered)
        for picture in pictures:
            self._learn_word(self.glass.read(picture.lcd).text["readout"] or "")

    def infer(self, pictures: Sequence[Picture]) -> None:
        found = [*marks_in_a_shuffle(self.glass, pictures), *cards_by_their_strokes(self.glass, pictures)]
        for picture, statement in found:
            self._answers.state(f"{statement}  # inferred", picture.t)
        try:
            if found:
                self.think()
        except InputError:  # as when a picture was caught half drawn
            for _ in found:
                self._answers.take_back()

    @property
    def _mixes_up_the_hands(self) -> bool:
        return bool(confused_pair(self.glass, "player", "dealer"))

    def _has_lately_lit_an_unknown_legend(self) -> bool:
        since = self._table.session.time - _LATELY_SECONDS
        pairs = pairwise(self._table.since_key)
        return any(self.unread(LEGENDS, picture) for picture, following in pairs if following.t > since)

    def _ask_if_unread(self, part: GlassPart, pictures: Sequence[Picture]) -> None:
        unread = [picture for picture in pictures if self.unread(part, picture)]
        mask = union(map(self.glass.mask_of, part.fields))
        if len({bits(picture.lcd)[0] & mask for picture in unread}) != 1:
            return  # of two unknown things that take turns, we could not say which we mean
        lead = ""
        if known := [picture for picture in pictures if picture not in unread]:
            text = self.glass.read(known[0].lcd).text
            other = " ".join((text[name] or "").strip() or EMPTY for name in part.fields)
            lead = f"Two things take turns. Leave out `{other}`. "
        self.ask(part, unread, lead)

    def _ask_about_the_past(self) -> None:
        now = self._table.session.time
        for picture, following in reversed(list(pairwise(self._table.since_key[1:]))):
            if following.t - picture.t < _SHORTEST_WORD:
                continue
            if self.unread(DIGITS, picture) and now - following.t < _LATELY_SECONDS:
                ago = now - (picture.t + following.t) / 2
                self.ask(DIGITS, [picture], f"Something has just come and gone, {ago:.1f} s ago. ")
                return
            self._learn_word(self.glass.read(picture.lcd).text["readout"] or "")

    def _learn_word(self, text: str) -> None:
        word, words = wording.word_in(text), self._answers.annotations.words
        if not word or as_drawn(word) in map(as_drawn, words) or parse_readout(text, words):
            return
        meaning = wording.usual_meaning(word)
        while meaning not in MEANINGS:
            question = f"Does {word} mark the `bet`, say that you `lose` or `tie`, or mean something `other`?"
            meaning = self._operator.ask(question, "Meaning").lower()
        self._answers.declare(f"word {word} means {meaning}")
        self._hand_over()

    def _hand_over(self) -> None:
        class Reader(Ht113raReader):
            WORDS = self._answers.annotations.words

        self._table.read_with(self.glass, Reader)
