"""Plays an unknown HT113RA so that its glass shows everything, in an order that keeps the questions few."""

from collections.abc import Iterable
from functools import partial
from random import Random

from segbench.cards.deck import RANKS, SUITS
from segbench.devices.ht113ra.spec.money import MAX_MONEY
from segbench.dut.session import Session
from segbench.jobs.learn.annotations import NO_OTHER_LETTERS
from segbench.jobs.learn.guided.answers import Answers
from segbench.jobs.learn.guided.gambler import HandPlayer
from segbench.jobs.learn.guided.inference import CARD_FIELDS
from segbench.jobs.learn.guided.interview import CARDS, DIGITS, LEGENDS, Interview
from segbench.jobs.learn.guided.operator import Operator
from segbench.jobs.learn.guided.sights import BIG_SMALL, WANTED_SIGHTS, Sights
from segbench.jobs.learn.guided.table import UnitWatcher
from segbench.observe.lcd.glass import GlassMap
from segbench.support.errors import NoVerdict
from segbench.trace.picture import bits

_ENOUGH_MONEY = 30_000
# These leave banks whose last two digits tell the strokes apart, and give each place its own marks.
_FIRST_BETS = (13, 26, 35, 79)
_FIRST_HOLDS = ("135", "23", "45")
_MAX_LOST_IN_A_ROW = 12
_DEMO_SECONDS = 8.0
_UNUSUAL_SUITS = "unusual suits"
_BETTING_DONE = "# That was the betting screen."  # a later run goes on by this, so it is part of the format


class Guide:
    def __init__(self, session: Session, answers: Answers, most_hands: int, seed: int) -> None:
        self._session, self._answers, self._most_hands = session, answers, most_hands
        self._table = UnitWatcher(session, Random(f"{seed} {len(answers.annotations.recordings)}"))
        self.operator = Operator(self._table)
        self._interview = Interview(self._table, self.operator, answers)
        self._gambler = HandPlayer(self._table, self._interview.catch_up)
        self._aim = _ENOUGH_MONEY  # a map that has reached it is taken a digit further

    def run(self) -> list[str]:
        """Returns what it did not get to see."""
        self.operator.say("Watch the glass. `skip` passes over a question, and `stop` ends for now.")
        if not self._answers.annotations.moments:
            self._all_segments()
        self._table.restart()
        self._interview.think()
        self._aim = min(max(_ENOUGH_MONEY, reads_below(self._interview.glass) + 1), MAX_MONEY)
        for stage in (self._betting, self._cards, self._screens, self._sums, self._demo):
            if missing := stage():
                return missing
        return []

    def _all_segments(self) -> None:
        self._session.perform("all_segments")
        picture = self._table.since_key[-1] if self._table.since_key else None
        segments = len(self._answers.annotations.panel.segments)
        if picture is None or bits(picture.lcd)[0].bit_count() < 0.8 * segments:
            raise NoVerdict("the LCD test did not light the glass; try `segbench bench check --unmapped`")
        if self._answers.annotations.layout.find("second_hand") and not self._ask_for_a_second_hand():
            self._answers.declare("without second_hand")
        if not self._answers.has(_UNUSUAL_SUITS):
            self._answers.declare(_UNUSUAL_SUITS)
        self._answers.state("all segments on", picture.t)

    def _ask_for_a_second_hand(self) -> bool:
        question = (
            "Every segment should be lit. Is there a legend that marks the second of two split hands?\n"
            "Type its name, or `none`."
        )
        return self.operator.ask(question, "Name").lower() not in ("", "none", "no", "skip")

    def _betting(self) -> list[str]:
        if self._answers.has(_BETTING_DONE):
            return []
        interview = self._interview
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
        interview, asked, passed_over = self._interview, 0, 0
        answered: dict[tuple[str, int | str], str | None] = {}  # by the part, and the keys that led to it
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
            for part, keys in ((LEGENDS, holds), (DIGITS, bet)):
                if answer := answered.get((part.label, keys)):  # the same keys, so only the cards are news
                    interview.enter(part, pictures, answer)
                else:
                    answered[part.label, keys] = interview.ask(part, pictures)
            interview.ask(CARDS, pictures)
            asked, passed_over = asked + 1, 0
        return ["some cards"]

    def _deal_poker(self, bet: int) -> None:
        self._table.restart()
        self._table.press("DEAL")
        self._keys(["GAME", *["KEY5"] * bet] if bet > 1 else ["GAME"])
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
        sights = Sights()
        self._table.on_change = sights.note
        for game, wanted in WANTED_SIGHTS:
            lost = 0
            for _ in range(self._most_hands):
                if wanted <= sights.seen or lost == _MAX_LOST_IN_A_ROW:
                    break
                played = self._gambler.play(game, doubles=lambda _: BIG_SMALL not in sights.seen)
                lost = 0 if played else lost + 1
            if missing := wanted - sights.seen:
                return sorted(missing)
        self._answers.declare(NO_OTHER_LETTERS)
        self._interview.think()
        return []

    def _sums(self) -> list[str]:
        """Only a lucky streak lights the leftmost digits."""

        def doubles(winnings: int) -> bool:
            aim = max(10_000, reads_below(self._interview.glass))
            return winnings < 1000 or winnings + (self._table.fields["bank"] or 0) < aim

        self.operator.say("\nNow it gambles for large sums. From here on, each question waits for you.")
        self._table.restart()
        self._gambler.after_key = partial(self._interview.catch_up, on_the_past=False)
        for _ in range(self._most_hands):
            if reads_below(self._interview.glass) >= self._aim:
                break
            self._gambler.play("poker", high_stakes=True, doubles=doubles)
        return ["large sums"] if reads_below(self._interview.glass) < _ENOUGH_MONEY else []

    def _demo(self) -> list[str]:
        """It never stands still, so it cannot be asked about; but by now it should be readable."""
        self._table.restart()
        pictures = self._interview.watch(_DEMO_SECONDS)
        self._interview.infer(pictures)
        is_unread = any(self._interview.glass.read(each.lcd).unreadable for each in pictures)
        return ["the demo"] if is_unread else []


def _reads_all_cards(glass: GlassMap) -> bool:
    cells = (zip(glass.text[name], (RANKS, SUITS), strict=True) for name in CARD_FIELDS)
    return all(set(wanted) <= set(cell.glyphs.values()) for place in cells for cell, wanted in place)


def reads_below(glass: GlassMap) -> int:
    """The least sum that the map cannot read."""
    cells = glass.text["readout"][::-1]
    gaps = [
        (digit or 10) * 10**power
        for power, cell in enumerate(cells)
        for digit in range(10)
        if str(digit) not in cell.glyphs.values()
    ]
    return int(min([*gaps, 10 ** len(cells)]))
