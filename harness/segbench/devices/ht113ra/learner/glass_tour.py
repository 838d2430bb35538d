"""Plays an unknown HT113RA so that its glass shows everything, in an order that keeps the questions few."""

from collections.abc import Iterable
from functools import partial

from segbench import NoVerdict
from segbench.cards import RANKS, SUITS
from segbench.jobs.learn.annotations import NO_OTHER_LETTERS
from segbench.jobs.learn.guided.interview import Interview, Question
from segbench.observe.lcd.glass import GlassMap
from segbench.trace.picture import bits

from ..spec.money import MAX_MONEY
from .hand_player import HandPlayer
from .inference import CARD_FIELDS
from .interview import Ht113raInterview
from .questions import CARDS, DIGITS, LEGENDS
from .screens_seen import BIG_SMALL, WANTED_SCREENS, ScreensSeen

_ENOUGH_MONEY = 30_000
# These leave banks whose last two digits tell the strokes apart, and give each place its own marks.
_FIRST_BETS = (13, 26, 35, 79)
_FIRST_HOLDS = ("135", "23", "45")
_MAX_LOST_IN_A_ROW = 12
_DEMO_SECONDS = 8.0
_UNUSUAL_SUITS = "unusual suits"
_BETTING_DONE = "# That was the betting screen."  # a later run goes on by this, so it is part of the format


class GlassTour:
    """Goes through the LCD test, betting, cards, each kind of screen, large sums and the demo."""

    def __init__(self, interview: Interview, max_hands: int) -> None:
        self._interview, self._max_hands = Ht113raInterview(interview), max_hands
        self._watcher, self._session = interview.watcher, interview.watcher.session
        self._answers, self._operator = interview.answers, interview.operator
        self._player = HandPlayer(self._watcher, self._interview.catch_up)
        self._aim = _ENOUGH_MONEY  # a map that has reached it is taken a digit further

    def run(self) -> list[str]:
        """Returns what it did not get to see."""
        if not self._answers.annotations.statements:
            self._all_segments()
        self._watcher.restart()
        self._interview.update_map()
        self._aim = min(max(_ENOUGH_MONEY, reads_below(self._interview.glass) + 1), MAX_MONEY)
        for stage in (self._betting, self._cards, self._screens, self._sums, self._demo):
            if missing := stage():
                return missing
        return []

    def _all_segments(self) -> None:
        self._session.perform("all_segments")
        picture = self._watcher.since_key[-1] if self._watcher.since_key else None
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
        return self._operator.ask(question, "Name").lower() not in ("", "none", "no", "skip")

    def _betting(self) -> list[str]:
        if self._answers.has(_BETTING_DONE):
            return []
        interview = self._interview
        self._watcher.press("DEAL")
        pictures = interview.watch()
        for question in (DIGITS, CARDS, LEGENDS):
            interview.ask(question, pictures)
        self._watcher.press("KEY5")
        interview.ask(DIGITS, interview.watch(1.0))
        self._answers.declare(_BETTING_DONE)
        return []

    def _cards(self) -> list[str]:
        """Each hand is the first after power-up, so it takes no Reader to reach it."""
        interview, asked, passed_over = self._interview, 0, 0
        answered: dict[tuple[Question, int | str], str | None] = {}  # by the keys that led to it too
        for _ in range(self._max_hands):
            if _reads_all_cards(interview.glass):
                self._watcher.restart()
                interview.infer(interview.watch(_DEMO_SECONDS))
                self._deal_poker(1)
                interview.infer(self._watcher.pictures)
                return []
            bet = _FIRST_BETS[asked] if asked < len(_FIRST_BETS) else 1
            holds = _FIRST_HOLDS[min(asked, len(_FIRST_HOLDS) - 1)]
            self._deal_poker(bet)
            # A hand costs the unit seconds and the operator more, so wait for one that teaches a lot.
            least = 1 if asked < len(_FIRST_BETS) else max(1, 4 - passed_over // 3)
            if interview.unread(CARDS, self._watcher.since_key[-1]) < least:
                passed_over += 1
                continue
            self._keys(f"KEY{place}" for place in holds)
            pictures = interview.watch(2.5)
            for question, keys in ((LEGENDS, holds), (DIGITS, bet)):
                if answer := answered.get((question, keys)):  # the same keys, so only the cards are news
                    interview.enter(question, pictures, answer)
                else:
                    answered[question, keys] = interview.ask(question, pictures)
            interview.ask(CARDS, pictures)
            asked, passed_over = asked + 1, 0
        return ["some cards"]

    def _deal_poker(self, bet: int) -> None:
        self._watcher.restart()
        self._watcher.press("DEAL")
        self._keys(["GAME", *["KEY5"] * bet] if bet > 1 else ["GAME"])
        self._watcher.press("DEAL")

    def _keys(self, keys: Iterable[str]) -> None:
        for key in keys:
            self._session.press(key)
        self._session.wait(0.5)

    def _screens(self) -> list[str]:
        if self._answers.has(NO_OTHER_LETTERS):
            return []
        self._operator.say("\nKeep an eye on the digits now, since a word may show for only a second.")
        self._watcher.restart()
        screens = ScreensSeen()
        self._watcher.on_change = screens.note
        for game, wanted in WANTED_SCREENS:
            lost = 0
            for _ in range(self._max_hands):
                if wanted <= screens.seen or lost == _MAX_LOST_IN_A_ROW:
                    break
                played = self._player.play(game, doubles=lambda _: BIG_SMALL not in screens.seen)
                lost = 0 if played else lost + 1
            if missing := wanted - screens.seen:
                return sorted(missing)
        self._answers.declare(NO_OTHER_LETTERS)
        self._interview.update_map()
        return []

    def _sums(self) -> list[str]:
        """Only a lucky streak lights the leftmost digits."""

        def doubles(winnings: int) -> bool:
            aim = max(10_000, reads_below(self._interview.glass))
            return winnings < 1000 or winnings + (self._watcher.fields["bank"] or 0) < aim

        self._operator.say("\nNow it gambles for large sums. From here on, each question waits for you.")
        self._watcher.restart()
        self._player.after_key = partial(self._interview.catch_up, on_the_past=False)
        for _ in range(self._max_hands):
            if reads_below(self._interview.glass) >= self._aim:
                break
            self._player.play("poker", high_stakes=True, doubles=doubles)
        return ["large sums"] if reads_below(self._interview.glass) < _ENOUGH_MONEY else []

    def _demo(self) -> list[str]:
        """It never stands still, so it cannot be asked about; but by now it should be readable."""
        self._watcher.restart()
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
