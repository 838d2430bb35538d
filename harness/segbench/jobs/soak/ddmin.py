"""Delta debugging: finds a short part of a list that still fails."""

from collections.abc import Callable
from typing import TypeVar

Item = TypeVar("Item")

_FEW = 24  # few enough to try every run; some steps, such as a key and its undoing, can only go together


def fewest(items: list[Item], fails: Callable[[list[Item]], bool]) -> list[Item]:
    """Drops runs of items, from long ones to single ones, until none can go."""
    while True:
        before, size = len(items), len(items) // 2
        while size:
            items = _without_runs(items, size, fails)
            size = size // 2 if len(items) > _FEW else min(size, len(items)) - 1
        if len(items) == before:
            return items


def _without_runs(items: list[Item], size: int, fails: Callable[[list[Item]], bool]) -> list[Item]:
    end = len(items)
    while end >= size:
        rest = items[: end - size] + items[end:]
        if rest and fails(rest):
            items, end = rest, end - size
        else:
            end -= size if len(items) > _FEW else 1
    return items
