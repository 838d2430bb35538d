"""Which routines lead to which, by calls and jumps."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from typing import TypeVar

from ht1130.assembler.items import Item, Label, destination_of, flattened

Node = TypeVar("Node", bound=Hashable)


def closure(starts: Iterable[Node], onward: Callable[[Node], Iterable[Node]]) -> list[Node]:
    """The starts and all that they lead to, in an order that depends on nothing else."""
    found = list(dict.fromkeys(starts))
    seen = set(found)
    for node in found:
        for other in onward(node):
            if other not in seen:
                seen.add(other)
                found.append(other)
    return found


def routines_beneath(items: list[Item]) -> dict[str, list[str]]:
    """For each routine, itself and every routine that can run before it returns."""
    owners = {
        item.name: item.routine.name for item in flattened(items) if isinstance(item, Label) and item.routine
    }
    onward: dict[str, list[str]] = defaultdict(list)
    for item in flattened(items):
        if item.routine and (other := owners.get(destination_of(item) or "")):
            onward[item.routine.name].append(other)
    return {name: closure([name], onward.__getitem__) for name in set(owners.values())}


def active_together(items: list[Item]) -> set[tuple[str, str]]:
    pairs = {(name, other) for name, others in routines_beneath(items).items() for other in others}
    return pairs | {(other, name) for name, other in pairs}
