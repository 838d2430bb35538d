"""Asks about whatever part of the glass the map cannot yet read."""

from collections.abc import Sequence
from itertools import pairwise

from segbench import InputError
from segbench.cards import COVERED, EMPTY
from segbench.jobs.learn.guided.interview import Interview, Question
from segbench.trace.events import Picture
from segbench.trace.picture import bits, union

from ..reader import Ht113raReader
from ..readout import MEANINGS, as_drawn, parse_readout
from .inference import cards_by_strokes, confused_pair, marks_in_a_shuffle
from .questions import CARDS, DIGITS, LEGENDS, SIDE, usual_meaning, word_in

_SHORTEST_WORD, _LATELY_SECONDS = 0.5, 1.5


class Ht113raInterview(Interview):
    """Also chooses which question to put, learns the unit's words, and infers what passes too quickly."""

    def __init__(self, interview: Interview) -> None:
        class Reader(Ht113raReader):
            WORDS = interview.answers.annotations.words  # which grow as they are learned

        super().__init__(interview.watcher, interview.operator, interview.answers, Reader)

    def ask(self, question: Question, pictures: Sequence[Picture], lead: str = "") -> str | None:
        answer = super().ask(question, pictures, lead)
        if question is DIGITS and answer is not None:
            self._learn_word(answer)
        return answer

    def catch_up(self, *, on_the_past: bool = True) -> None:
        """After a key, asks about a word that came and went, and about what is on show."""
        watcher = self.watcher
        self.infer(watcher.since_key)
        if watcher.fields.get("ready") and on_the_past:
            self._ask_about_the_past()
        if watcher.fields.get("ready") and not (on_the_past and self._has_lately_lit_an_unknown_legend()):
            return
        pictures = self.watch()
        self.infer(pictures)
        left_for_later = 2 if self._mixes_up_the_hands else 0  # PLAYER and DEALER have their own question
        if any(self.unread(LEGENDS, picture) > left_for_later for picture in pictures):
            self.ask(LEGENDS, pictures)
        for question in (DIGITS, CARDS):
            self._ask_if_unread(question, pictures)
        covered = [each for each in pictures if self.glass.read(each.lcd).text["card1"] == COVERED]
        if self._mixes_up_the_hands and any(self.unread(LEGENDS, each) for each in covered):
            self.ask(SIDE, covered)
        for picture in pictures:
            self._learn_word(self.glass.read(picture.lcd).text["readout"] or "")

    def infer(self, pictures: Sequence[Picture]) -> None:
        """States what these pictures must have shown, unless that contradicts the answers."""
        found = [*marks_in_a_shuffle(self.glass, pictures), *cards_by_strokes(self.glass, pictures)]
        for picture, statement in found:
            self.answers.state(f"{statement}  # inferred", picture.t)
        try:
            if found:
                self.update_map()
        except InputError:  # as when a picture was caught half drawn
            for _ in found:
                self.answers.take_back()

    @property
    def _mixes_up_the_hands(self) -> bool:
        return bool(confused_pair(self.glass, "player", "dealer"))

    def _has_lately_lit_an_unknown_legend(self) -> bool:
        since = self.watcher.session.time - _LATELY_SECONDS
        pairs = pairwise(self.watcher.since_key)
        return any(self.unread(LEGENDS, picture) for picture, following in pairs if following.t > since)

    def _ask_if_unread(self, question: Question, pictures: Sequence[Picture]) -> None:
        unread = [picture for picture in pictures if self.unread(question, picture)]
        mask = union(map(self.glass.mask_of, question.fields))
        if len({bits(picture.lcd)[0] & mask for picture in unread}) != 1:
            return  # of two unknown things that take turns, we could not say which we mean
        lead = ""
        if known := [picture for picture in pictures if picture not in unread]:
            text = self.glass.read(known[0].lcd).text
            other = " ".join((text[name] or "").strip() or EMPTY for name in question.fields)
            lead = f"Two things take turns. Leave out `{other}`. "
        self.ask(question, unread, lead)

    def _ask_about_the_past(self) -> None:
        now = self.watcher.session.time
        for picture, following in reversed(list(pairwise(self.watcher.since_key[1:]))):
            if following.t - picture.t < _SHORTEST_WORD:
                continue
            if self.unread(DIGITS, picture) and now - following.t < _LATELY_SECONDS:
                ago = now - (picture.t + following.t) / 2
                self.ask(DIGITS, [picture], f"Something has just come and gone, {ago:.1f} s ago. ")
                return
            self._learn_word(self.glass.read(picture.lcd).text["readout"] or "")

    def _learn_word(self, text: str) -> None:
        word, words = word_in(text), self.answers.annotations.words
        if not word or as_drawn(word) in map(as_drawn, words) or parse_readout(text, words):
            return
        meaning = usual_meaning(word)
        while meaning not in MEANINGS:
            question = f"Does {word} mark the `bet`, say that you `lose` or `tie`, or mean something `other`?"
            meaning = self.operator.ask(question, "Meaning").lower()
        self.answers.declare(f"word {word} means {meaning}")
        self.watcher.read_with(self.glass, self.reader)
