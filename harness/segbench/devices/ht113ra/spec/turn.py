"""The evidence that the rules are judged on: views of the glass, gathered into turns."""

import re
from collections import Counter
from dataclasses import dataclass, field

from segbench.cards import COVERED, DECK
from segbench.validation.record import Finding
from segbench.validation.timeline import Sight, Sound

PLACE_KEYS = ("KEY1", "KEY2", "KEY3", "KEY4", "KEY5")
GAME_KEYS = (*PLACE_KEYS, "DEAL", "GAME")
NO_KEY, TWO_KEYS = "no key", "two keys"
BETWEEN_ROUNDS = ("demo", "betting")

FLASHING_LEGENDS = frozenset({"dollar", "insurance", "split", "double"})
SLOWEST_FLASH_PHASE = 1.0
_LEAST_WATCH = 3 * SLOWEST_FLASH_PHASE


class View:
    """What the Reader made of one picture."""

    def __init__(self, sight: Sight) -> None:
        fields, self._glass = sight.fields, sight.screen
        self.t, self.picture, self.lit = sight.t, sight.picture, sight.screen.lit
        self.screen: str = fields["screen"]
        self.ready = bool(fields["ready"])
        self.game: str | None = fields["game"]
        self.figure: str | None = fields["figure"]
        self.bank: int | None = fields["bank"]
        self.bet: int | None = fields["bet"]
        self.win: int | None = fields["win"]
        self.result: str | None = fields["result"]
        self.showing: str | None = fields["showing"]
        self.cards: tuple[str, ...] = fields["cards"] or ()
        self.held: frozenset[str] = fields["held"] or frozenset()
        self.offers: frozenset[str] = fields["offers"] or frozenset()
        self.hands: dict[str, tuple[str, ...]] = {
            name: fields[name] or () for name in ("player", "second_hand", "dealer")
        }
        # All that must stay put while the unit waits. A demo is free to show what it likes.
        self.state: tuple[object, ...] = (self.screen, self.game)
        if self.screen != "demo":
            self.state += (self.bank, self.bet, self.win, self.held, self.hands)

    @property
    def nonsense(self) -> str | None:
        """What is wrong with a picture whose every pattern was read, but which no game could mean."""
        if self.screen != "unreadable" or self._glass.unreadable:
            return None
        for place in "12345":
            if (text := self._glass.text.get(f"card{place}")) and text not in (*DECK, COVERED):
                return f"only {text.strip()} in place {place}"
        if re.fullmatch(r"[0-9]+ [0-9 ]*", readout := self._glass.text.get("readout") or ""):
            return f"the number {readout!r}"
        if not readout and not any(self._glass.text.get(f"card{place}") for place in "12345"):
            return "neither money nor cards"
        games = len(self.lit & {"black_jack", "poker"})
        return {0: "neither game's legend", 2: "both games' legends"}.get(games)

    @property
    def highlighted(self) -> frozenset[str]:
        return frozenset(place for place in "12345" if f"highlight{place}" in self.lit)

    def __str__(self) -> str:
        parts = [f"the {self.screen} screen"]
        if self.game:
            parts[0] += f" of {self.game}"
        if self.figure:
            parts.append(f"{self.figure} {getattr(self, self.figure)}")
        if self.cards:
            parts.append(" ".join(self.cards))
        if self.held:
            parts.append(f"holding {' '.join(sorted(self.held))}")
        return ", ".join(parts)

    def finding(self, expected: str, seen: str | None = None) -> Finding:
        return Finding(self.t, expected, seen or str(self), self.picture)


@dataclass(eq=False)
class Turn:
    """Everything from one key that the unit was waiting for until the next."""

    t: float
    keys: tuple[str, ...]  # what may have begun it; just one, after a clean press
    before: View
    calm_at: float  # when the last key has had time to show its effect
    muted: bool | None
    end: View | None  # the unit waiting again
    latest: View  # the same state later on, perhaps with other legends lit
    views: list[View] = field(default_factory=list)
    sounds: list[Sound] = field(default_factory=list)
    speech: list[str] = field(default_factory=list)
    stacked: list[str] = field(default_factory=list)
    stacked_bank: int | None = None
    murky: bool = False  # some key may or may not have counted, so a surprise proves nothing
    busy_keys: bool = False  # keys came in mid-animation
    interrupted: bool = False  # by MUTE or ON/OFF, which may have swallowed sounds
    sound_owed_to: str | None = None  # the clause at stake if the turn is wholly silent
    watched: float = 0.0  # seconds at rest with the glass on
    flashes: Counter[str] = field(default_factory=Counter)

    @property
    def is_idle(self) -> bool:
        return self.keys == (NO_KEY,) and self.stacked_bank is None

    @property
    def moved(self) -> bool:
        before = self.before
        return any(view.state != before.state or view.figure != before.figure for view in self.views)

    @property
    def last(self) -> View:
        return self.end or self.latest

    def hand(self, name: str) -> tuple[str, ...]:
        """As it last lay on the table."""
        for view in reversed(self.views):
            if view.showing and view.screen != "game_over":
                return view.hands[name]
        return self.before.hands[name] if self.before.showing else ()

    def spells_of(self, screen: str) -> list[list[View]]:
        """Each unbroken run of views of that screen."""
        spells: list[list[View]] = []
        previous = None
        for view in self.views:
            if view.screen == screen:
                if previous != screen:
                    spells.append([])
                spells[-1].append(view)
            previous = view.screen
        return spells

    def is_flashing(self, legend: str) -> bool | None:
        """None if the unit was not left alone long enough to tell."""
        if self.watched < _LEAST_WATCH:
            return None
        return self.flashes[legend] >= self.watched / SLOWEST_FLASH_PHASE - 1
