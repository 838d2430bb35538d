"""What the HT113RA's rules need of views and turns, beyond what every game's do."""

from dataclasses import KW_ONLY, dataclass, field

from segbench.devices.ht113ra.picture import highlighted_places, why_nonsense
from segbench.spec.event_assembler import Observation
from segbench.turns import turn as turns

PLACE_KEYS = ("KEY1", "KEY2", "KEY3", "KEY4", "KEY5")
GAME_KEYS = (*PLACE_KEYS, "DEAL", "GAME")
# What else may begin a turn.
TWO_KEYS, UNSEEN_KEY, STACKED_BANK = "two keys", "a key that was not recorded", "a stacked bank"
BETWEEN_ROUNDS = ("demo", "betting")
FLASHING_LEGENDS = frozenset({"dollar", "insurance", "split", "double"})

# All that must stay put while the unit waits. A demo is free to show what it likes.
_DEMO_STATE = ("screen", "game")
_STATE = (*_DEMO_STATE, "bank", "bet", "win", "held", "player", "second_hand", "dealer")
FIELDS = (*_STATE, "ready", "figure", "result", "showing", "cards", "offers")


class Ht113raView(turns.View):
    def __init__(self, observation: Observation) -> None:
        fields, self._glass = observation.fields, observation.screen
        super().__init__(observation, _DEMO_STATE if fields["screen"] == "demo" else _STATE)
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

    def hand(self, name: str) -> tuple[str, ...]:
        return self[name] or ()

    @property
    def nonsense(self) -> str | None:
        return why_nonsense(self._glass) if self.screen == "unreadable" else None

    @property
    def highlighted(self) -> frozenset[str]:
        return highlighted_places(self.lit)

    def __str__(self) -> str:
        parts = [f"the {self.screen} screen"]
        if self.game:
            parts[0] += f" of {self.game}"
        if self.figure:
            parts.append(f"{self.figure} {self[self.figure]}")
        if self.cards:
            parts.append(" ".join(self.cards))
        if self.held:
            parts.append(f"holding {' '.join(sorted(self.held))}")
        return ", ".join(parts)


@dataclass(eq=False)
class Ht113raTurn(turns.Turn):
    before: Ht113raView
    after: Ht113raView
    views: list[Ht113raView] = field(default_factory=list)  # type: ignore[assignment]
    _: KW_ONLY
    keys: tuple[str, ...]  # what the rules may take it for; just one, after a clean press
    settles_at: float  # when the last key has had time to show its effect
    muted: bool | None
    sound_owed_to: str | None  # the clause at stake if the turn is wholly silent
    latest: Ht113raView  # the same state as `after`, perhaps later on and with other legends lit
    stacked_bank: int | None = None

    def hand(self, name: str) -> tuple[str, ...]:
        """As it last lay on the table."""
        for view in reversed(self.views):
            if view.showing and view.screen != "game_over":
                return view.hand(name)
        return self.before.hand(name) if self.before.showing else ()

    def spells_of(self, screen: str) -> list[list[Ht113raView]]:
        """Each unbroken run of views of that screen."""
        spells: list[list[Ht113raView]] = []
        previous = None
        for view in self.views:
            if view.screen == screen:
                if previous != screen:
                    spells.append([])
                spells[-1].append(view)
            previous = view.screen
        return spells
