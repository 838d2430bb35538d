"""Plays an unknown HT113RA so that its glass shows everything, in an order that keeps the questions few."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from random import Random
from typing import Any

from segbench.cards import RANKS, SUITS
from segbench.device import Device
from segbench.devices.ht113ra.spec.betting import OPENING_BANK
from segbench.devices.ht113ra.spec.money import MOST_MONEY
from segbench.errors import NoVerdict
from segbench.glass import GlassMap
from segbench.learn.guided.answers import Answers
from segbench.learn.guided.gambler import Gambler
from segbench.learn.guided.interview import CARD_FIELDS, CARDS, DIGITS, LEGENDS, Interview
from segbench.learn.guided.operator import Operator, Stopped
from segbench.learn.guided.table import Table
from segbench.learn.lesson import learn_from
from segbench.learn.notebook import NO_OTHER_LETTERS
from segbench.picture import bits
from segbench.session import Session

ENOUGH_MONEY = 30_000
# These leave banks whose last two digits tell the strokes apart, and give each place its own marks.
_FIRST_BETS = (13, 26, 35, 79)
_FIRST_HOLDS = ("135", "23", "45")
# A word may be unreadable for as long as its strokes could be a legend that has yet to light.
_SCREENS = (
    ("poker", {"a poker win", "BIG/SMALL"}),
    ("blackjack", {"a blackjack win", "a loss at blackjack", "a tie", "insurance", "split", "a second hand"}),
    ("poker", {"a loss at poker"}),
)
_MOST_LOST_IN_A_ROW = 12
_DEMO_SECONDS = 8.0
_BETTING_DONE = "# That was the betting screen."


@dataclass(frozen=True)
class GlassLesson:
    folder: Path
    questions: int
    seconds: float
    reads_below: int
    missing: list[str]
    kept: list[str]

    def text(self) -> str:
        lines = [f"{self.questions} questions, in {self.seconds / 60:.0f} minutes of the unit's time."]
        lines += [f"The map reads every sum below {self.reads_below:,}."] * (self.reads_below > OPENING_BANK)
        lines += [f"Kept {self.folder / name}, which has been edited." for name in self.kept]
        if self.missing:
            lines.append(f"Still to learn: {', '.join(self.missing)}. Run this again to go on.")
        return "\n".join([*lines, f"{'PARTIAL' if self.missing else 'READY'}  wrote {self.folder}"])


def learn_glass(session: Session, like: Device, folder: Path, most_hands: int, seed: int) -> GlassLesson:
    session.power(False)  # earlier answers may take a while to read, with nobody attending to the unit
    answers = Answers(folder, like, session)
    guide = _Guide(session, answers, most_hands, seed)
    try:
        missing = guide.run()
    except (Stopped, KeyboardInterrupt):
        guide.operator.say("")
        missing = ["what comes after the last answer"]
    finally:
        answers.trace.close()
        session.unlisten(answers.trace)
    session.power(False)  # nobody will empty the fixture's store from here on
    if not answers.notebook.moments:
        return GlassLesson(folder, guide.operator.questions, session.time, 0, missing, [])
    kept = learn_from(answers.notebook, folder, like).kept
    reads_below = _reads_below(guide.interview.glass) if hasattr(guide.interview, "glass") else 0
    return GlassLesson(folder, guide.operator.questions, session.time, reads_below, missing, kept)


class _Guide:
    def __init__(self, session: Session, answers: Answers, most_hands: int, seed: int) -> None:
        self._session, self._answers, self._most_hands = session, answers, most_hands
        self._table = Table(session, Random(f"{seed} {len(answers.notebook.recordings)}"))
        self.operator = Operator(self._table)
        self.interview = Interview(self._table, self.operator, answers)
        self._gambler = Gambler(self._table, self.interview.catch_up)
        self._seen: set[str] = set()
        self._before: dict[str, Any] = {}
        self._bank_before: int | None = None
        self._aim = ENOUGH_MONEY  # a map that has reached it is taken a digit further

    def run(self) -> list[str]:
        """Returns what it did not get to see."""
        self.operator.say("Watch the glass. `skip` passes over a question, and `stop` ends for now.")
        if not self._answers.notebook.moments:
            self._all_segments()
        self._table.restart()
        self.interview.think()
        self._aim = min(max(ENOUGH_MONEY, _reads_below(self.interview.glass) + 1), MOST_MONEY)
        for stage in (self._betting, self._cards, self._screens, self._sums, self._demo):
            if missing := stage():
                return missing
        return []

    def _all_segments(self) -> None:
        self._session.perform("all_segments")
        picture = self._table.since_key[-1] if self._table.since_key else None
        segments = len(self._answers.notebook.panel.segments)
        if picture is None or bits(picture.lcd)[0].bit_count() < 0.8 * segments:
            raise NoVerdict("the LCD test did not light the glass; try `segbench bench check --unmapped`")
        question = (
            "Every segment should be lit. Is there a legend that marks the second of two split hands?\n"
            "Type its name, or `none`."
        )
        name = self.operator.ask(question, "Name")
        if name.lower() in ("", "none", "no", "skip"):
            self._declare("without second_hand")
        self._declare("unusual suits")
        self._answers.state("all segments on", picture.t)

    def _declare(self, line: str) -> None:
        if not self._answers.has(line):
            self._answers.declare(line)

    def _betting(self) -> list[str]:
        if self._answers.has(_BETTING_DONE):
            return []
        interview = self.interview
        self._table.press("DEAL")
        pictures = interview.watch()
        for part in (DIGITS, CARDS, LEGENDS):
            interview.ask(part, pictures)
        self._table.press("KEY5")
        interview.ask(DIGITS, interview.watch(1.0))
        self._answers.declare(_BETTING_DONE)
        return []

    def _cards(self) -> list[str]:
        """Each hand is the first after power-up, so it takes no Reader to reach it."""
        interview, asked, passed_over = self.interview, 0, 0
        digits: dict[int, str | None] = {}
        legends: dict[str, str | None] = {}
        for _ in range(self._most_hands):
            if _reads_all_cards(interview.glass):
                self._table.restart()
                interview.infer(interview.watch(_DEMO_SECONDS))
                self._deal_poker(1)
                interview.infer(self._table.pictures)
                return []
            bet = _FIRST_BETS[asked] if asked < len(_FIRST_BETS) else 1
            holds = _FIRST_HOLDS[min(asked, len(_FIRST_HOLDS) - 1)]
            self._deal_poker(bet)
            # A hand costs the unit seconds and the operator more, so wait for one that teaches a lot.
            least = 1 if asked < len(_FIRST_BETS) else max(1, 4 - passed_over // 3)
            if interview.unread(CARDS, self._table.since_key[-1]) < least:
                passed_over += 1
                continue
            self._keys(f"KEY{place}" for place in holds)
            pictures = interview.watch(2.5)
            if legends.get(holds):  # the same keys led here, so only the cards are news
                interview.enter(LEGENDS, pictures, legends[holds] or "")
            else:
                legends[holds] = interview.ask(LEGENDS, pictures)
            if digits.get(bet):
                interview.enter(DIGITS, pictures, digits[bet] or "")
            else:
                digits[bet] = interview.ask(DIGITS, pictures)
            interview.ask(CARDS, pictures)
            asked, passed_over = asked + 1, 0
        return ["some cards"]

    def _deal_poker(self, bet: int) -> None:
        self._table.restart()
        self._table.press("DEAL")
        self._keys(["GAME", *["KEY5"] * bet * (bet > 1)])
        self._table.press("DEAL")

    def _keys(self, keys: Iterable[str]) -> None:
        for key in keys:
            self._session.press(key)
        self._session.wait(0.5)

    def _screens(self) -> list[str]:
        if self._answers.has(NO_OTHER_LETTERS):
            return []
        self.operator.say("\nKeep an eye on the digits now, since a word may show for only a second.")
        self._table.restart()
        self._table.on_change = self._note
        for game, wanted in _SCREENS:
            lost = 0
            for _ in range(self._most_hands):
                if wanted <= self._seen or lost == _MOST_LOST_IN_A_ROW:
                    break
                played = self._gambler.play(game, doubles=lambda _: "BIG/SMALL" not in self._seen)
                lost = 0 if played else lost + 1
            if missing := wanted - self._seen:
                return sorted(missing)
        self._answers.declare(NO_OTHER_LETTERS)
        self.interview.think()
        return []

    def _note(self, t: float, fields: dict[str, Any]) -> None:
        screen, game, result = fields["screen"], fields["game"], fields["result"]
        self._seen.update(fields["offers"] or ())
        if screen == "betting":
            if self._bank_before and not result and fields["player"] and fields["bank"] <= self._bank_before:
                # The round was read throughout, so this unit has no word for how it ended.
                self._seen.add("a tie" if fields["bank"] == self._bank_before else f"a loss at {game}")
            self._bank_before = None
        elif screen in ("unreadable", "off"):
            self._bank_before = None
        elif self._before.get("screen") == "betting":
            self._bank_before = self._before["bank"]
        self._before = fields
        if screen in ("result", "won"):
            self._seen.add({"win": f"a {game} win", "lose": f"a loss at {game}", "tie": "a tie"}[result])
        elif screen == "guessing":
            self._seen.add("BIG/SMALL")
        elif screen == "move" and fields["second_hand"]:
            self._seen.add("a second hand")

    def _sums(self) -> list[str]:
        """Only a lucky streak lights the leftmost digits."""

        def doubles(winnings: int) -> bool:
            aim = max(10_000, _reads_below(self.interview.glass))
            return winnings < 1000 or winnings + (self._table.fields["bank"] or 0) < aim

        self.operator.say("\nNow it gambles for large sums. From here on, each question waits for you.")
        self._table.restart()
        self._gambler.after_key = partial(self.interview.catch_up, on_the_past=False)
        for _ in range(self._most_hands):
            if _reads_below(self.interview.glass) >= self._aim:
                break
            self._gambler.play("poker", high_stakes=True, doubles=doubles)
        return ["large sums"] * (_reads_below(self.interview.glass) < ENOUGH_MONEY)

    def _demo(self) -> list[str]:
        """It never stands still, so it cannot be asked about; but by now it should be readable."""
        self._table.restart()
        self.interview.infer(pictures := self.interview.watch(_DEMO_SECONDS))
        return ["the demo"] * any(self.interview.glass.read(each.lcd).unreadable for each in pictures)


def _reads_all_cards(glass: GlassMap) -> bool:
    cells = (zip(glass.text[name], (RANKS, SUITS), strict=True) for name in CARD_FIELDS)
    return all(set(wanted) <= set(cell.glyphs.values()) for place in cells for cell, wanted in place)


def _reads_below(glass: GlassMap) -> int:
    cells = glass.text["readout"][::-1]
    gaps = [
        (digit or 10) * 10**power
        for power, cell in enumerate(cells)
        for digit in range(10)
        if str(digit) not in cell.glyphs.values()
    ]
    return int(min([*gaps, 10 ** len(cells)]))
