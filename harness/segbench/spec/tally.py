"""Counts the cards, the hands and the money. All sums are whole numbers, so they add up in any order."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Odds:
    """For each kind of hand, how many of a fair deck's equally likely deals give it."""

    title: str
    ways: Mapping[str, int]


@dataclass(frozen=True)
class Takings:
    """What the rounds of one game cost and paid, with the sums that the variance needs."""

    rounds: int = 0
    staked: int = 0
    returned: int = 0
    staked_squares: int = 0
    returned_squares: int = 0
    products: int = 0

    def __add__(self, other: "Takings") -> "Takings":
        return Takings(**{name: total + getattr(other, name) for name, total in vars(self).items()})


@dataclass
class Tally:
    ways: dict[str, dict[str, int]] = field(default_factory=dict)  # by the title of the odds
    seen: dict[str, Counter[str]] = field(default_factory=dict)
    takings: dict[str, Takings] = field(default_factory=dict)  # by game
    draws: dict[str, list[int]] = field(default_factory=dict)  # the shuffle test's rows of counts
    # That test's memory of which card last followed which. It is one unit's, so it is not added up.
    followers: dict[int, int] = field(default_factory=dict, compare=False)

    def count_hand(self, odds: Odds, kind: str) -> None:
        """Count only what would have been seen whatever the cards were, and nothing stacked."""
        if kind not in odds.ways:
            raise ValueError(f"{kind} is not among the ways of {odds.title}")
        if odds.title not in self.seen:
            self.ways[odds.title], self.seen[odds.title] = dict(odds.ways), Counter()
        self.seen[odds.title][kind] += 1

    def count_money(self, game: str, staked: int, returned: int) -> None:
        """Once a round. `returned` is all that came back to the player, with any of the stake."""
        round_played = Takings(1, staked, returned, staked**2, returned**2, staked * returned)
        self.takings[game] = self.takings.get(game, Takings()) + round_played

    def add(self, other: "Tally") -> None:
        self.ways |= other.ways
        for title, kinds in other.seen.items():
            self.seen.setdefault(title, Counter()).update(kinds)
        for game, takings in other.takings.items():
            self.takings[game] = self.takings.get(game, Takings()) + takings
        for name, row in other.draws.items():
            ours = self.draws.get(name, [0] * len(row))
            self.draws[name] = [one + another for one, another in zip(ours, row, strict=True)]
