"""What the unit has shown of its maker's choices. It may choose, but must then keep to its choice."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from segbench import Script
from segbench.cards import Overlap

OURS = "ours"  # the way of the assumption itself, beside the names of its alternatives
_REPEATS_TO_JUDGE = 80
_MAX_REFUSALS = 8  # that are remembered

Figures = tuple[int, ...]


@dataclass(frozen=True)
class Ceilings:
    """Limits of unknown size on some figures. A refusal is lawful if any of its figures may be too large."""

    allowed: Figures  # the largest of each
    refused: tuple[Figures, ...] = ()

    def with_case(self, figures: Figures, *, is_allowed: bool) -> "Ceilings":
        if is_allowed:
            return Ceilings(tuple(map(max, self.allowed, figures)), self.refused)
        return Ceilings(self.allowed, tuple(sorted({*self.refused, figures})[:_MAX_REFUSALS]))

    @property
    def unexplained(self) -> Figures | None:
        return next((each for each in self.refused if all(map(int.__le__, each, self.allowed))), None)


@dataclass
class Memory:
    """Its values are replaced and never changed, so that the copy which each key needs is cheap."""

    ways: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # by assumption: those that still fit
    ceilings: Mapping[str, Ceilings] = field(default_factory=dict)
    knows_stakes: bool = False
    overlap: Overlap = field(default_factory=lambda: Overlap(_REPEATS_TO_JUDGE))
    odds_of_dealing_on: float = 0.0
    deals_as_drawn: int = 0  # stacked ones in a row

    def __deepcopy__(self, memo: object) -> "Memory":
        return Memory(**vars(self))


Round = Script[Memory]


def way_taken(script: Round, assumption: str, outcomes: Mapping[str, object]) -> str:
    """`outcomes` has what each way would show now, OURS first. Those unlike the unit's are ruled out."""
    ways = script.memory.ways.get(assumption) or tuple(outcomes)
    taken, seen = ways[0], [outcomes[ways[0]]]
    for way in ways[1:]:
        if outcomes[way] not in seen:
            seen.append(outcomes[way])
            if script.alternative(assumption, way):
                taken = way
                break
    if len(seen) > 1:
        fitting = tuple(way for way in ways if outcomes[way] == outcomes[taken])
        script.memory.ways = {**script.memory.ways, assumption: fitting}
    return taken


def way_so_far(script: Round, assumption: str) -> str:
    return script.memory.ways.get(assumption, (OURS,))[0]


def hold_to_ceiling(
    script: Round, clause: str, what: str, figures: Figures, *, is_allowed: bool, least: Figures
) -> None:
    """The clause is broken if the unit refuses what it also allows, or no more than `least`."""
    memory = script.memory
    ceilings = (memory.ceilings.get(what) or Ceilings(least)).with_case(figures, is_allowed=is_allowed)
    if refused := ceilings.unexplained:
        expected = f"{what} of {refused[0]}, since {ceilings.allowed[0]} is within the unit's limit"
        script.depart(clause, expected, "it refused")
        ceilings = Ceilings(ceilings.allowed)
    memory.ceilings = {**memory.ceilings, what: ceilings}
