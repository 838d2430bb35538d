"""Joins the pieces of ink that a camera found into segments: the letters of a legend, the halves of a stroke."""

from collections.abc import Mapping, Sequence

from segbench.jobs.learn.recordings import Recording
from segbench.jobs.learn.wiring import Wiring
from segbench.trace.picture import bits, each_segment


class Pieces:
    def __init__(self, drawn: int, named: Mapping[str, int], recordings: Sequence[Recording]) -> None:
        self.named = named
        self._groups = _always_alike(drawn, {each.lcd for one in recordings for each in one.pictures})

    def joined(self, wiring: Wiring) -> Wiring:
        """Pieces that were always alike, and that only one lamp or stroke can own, become one segment."""
        while groups := [each for each in self._groups if each & each - 1 and _has_one_owner(wiring, each)]:
            wiring = wiring.joining(groups)
        return wiring


def _has_one_owner(wiring: Wiring, group: int) -> bool:
    takers = [segments for segments in wiring.candidates.values() if segments & group]
    return len(takers) == 1 and takers[0] == group


def _always_alike(drawn: int, pictures: set[str]) -> list[int]:
    """Parts the pieces into groups of which no picture shows one lit and another dark."""
    lit_in, dark_in = (dict.fromkeys(each_segment(drawn), 0) for _ in range(2))
    for index, (lit, unknown) in enumerate(map(bits, pictures)):
        for piece in lit_in:
            if not unknown >> piece & 1:
                (lit_in if lit >> piece & 1 else dark_in)[piece] |= 1 << index
    groups: list[tuple[int, int, int]] = []
    for piece in sorted(lit_in, key=lambda each: -(lit_in[each] | dark_in[each]).bit_count()):
        lit, dark = lit_in[piece], dark_in[piece]
        fitting = [at for at, (_, on, off) in enumerate(groups) if not (lit & off or dark & on)]
        if len(fitting) == 1 and lit:
            pieces, on, off = groups[fitting[0]]
            groups[fitting[0]] = pieces | 1 << piece, on | lit, off | dark
        elif not fitting:
            groups.append((1 << piece, lit, dark))
    return [pieces for pieces, _, _ in groups]
