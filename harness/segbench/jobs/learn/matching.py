"""No two strokes can be the same segment. Sets of segments are the bits of integers."""

from collections.abc import Sequence


class Crowded(Exception):
    """These strokes, by index, outnumber the segments that they could be."""

    def __init__(self, strokes: list[int]) -> None:
        self.strokes = strokes


def narrowed(candidates: Sequence[int]) -> tuple[list[int], int]:
    """Keeps for each stroke just the segments that it has in some wiring of all the strokes.

    Also gives the segments that every such wiring uses. This is Régin's filter for all-different.
    """
    owner = _one_wiring(candidates)
    free = ~sum(owner)
    held: dict[int, int] = {}  # strokes with the same candidates are interchangeable, so they go as one
    for segment, stroke in owner.items():
        held[candidates[stroke]] = held.get(candidates[stroke], 0) | segment
    # Strokes that hold all their candidates can never move, which settles most of a glass at once.
    fixed = sum(segments for choice, segments in held.items() if choice == segments)
    movable = {choice: segments for choice, segments in held.items() if choice != segments}
    reach = {choice: choice for choice in movable}  # where they could go, by pushing others along
    for via, segments in movable.items():
        for choice in movable:
            if reach[choice] & segments:
                reach[choice] |= reach[via]
    kept = {}
    for choice, own in movable.items():
        yielded = sum(segments for other, segments in movable.items() if reach[other] & (free | own))
        kept[choice] = choice & (free | yielded)
    needed = fixed + sum(segments for choice, segments in movable.items() if not reach[choice] & free)
    return [kept.get(choice, choice) for choice in candidates], needed


def _one_wiring(candidates: Sequence[int]) -> dict[int, int]:
    """The stroke for each segment's bit, found by augmenting paths."""
    owner: dict[int, int] = {}
    holding: dict[int, int] = {}
    taken = 0
    for newcomer in range(len(candidates)):
        queue, visited, wanted_by = [newcomer], 0, {}
        for stroke in queue:
            if free := candidates[stroke] & ~taken:
                break
            fresh = candidates[stroke] & ~visited
            visited |= fresh
            while fresh:
                segment = fresh & -fresh
                fresh ^= segment
                wanted_by[segment] = stroke
                queue.append(owner[segment])
        else:
            raise Crowded(queue)
        segment = free & -free
        taken |= segment
        while True:
            owner[segment], given_up = stroke, holding.get(stroke)
            holding[stroke] = segment
            if given_up is None:
                break
            segment, stroke = given_up, wanted_by[given_up]
    return owner
