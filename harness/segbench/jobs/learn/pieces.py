"""Joins the pieces of ink that a camera found into segments, such as the letters of a legend."""

from collections.abc import Sequence
from contextlib import suppress

from segbench.jobs.learn.recordings import Recording
from segbench.jobs.learn.seen_face import SeenFace
from segbench.jobs.learn.wiring import Contradiction, Wiring
from segbench.trace.picture import bits, each_segment


class Pieces:
    """Only pieces that no picture has shown apart are ever joined."""

    def __init__(self, face: SeenFace, recordings: Sequence[Recording]) -> None:
        self.named = face.named
        lit_in = _always_alike(face.joinable, {each.lcd for one in recordings for each in one.pictures})
        self._groups = list(lit_in)
        tried = [group for group, count in lit_in.items() if count > 1]  # in more than the LCD test
        self.legends = [both for line in face.legends for group in tried if _is_several(both := line & group)]

    def with_legends(self, wiring: Wiring) -> Wiring:
        """Or else a legend's other letters could be any stroke that has not been placed yet."""
        for legend in self.legends:
            with suppress(Contradiction):  # it is two legends, side by side
                wiring = wiring.joining([legend & wiring.connected]) if legend & wiring.connected else wiring
        return wiring

    def joined(self, wiring: Wiring) -> Wiring:
        """Pieces that only one lamp or stroke can own become one segment."""
        while True:
            left = (group & wiring.connected for group in self._groups)
            if not (groups := [each for each in left if _is_several(each) and _has_one_owner(wiring, each)]):
                return wiring
            wiring = wiring.joining(groups)


def _is_several(pieces: int) -> bool:
    return pieces.bit_count() > 1


def _has_one_owner(wiring: Wiring, group: int) -> bool:
    takers = [segments for segments in wiring.candidates.values() if segments & group]
    return len(takers) == 1 and takers[0] == group


def _always_alike(drawn: int, pictures: set[str]) -> dict[int, int]:
    """Parts the pieces into groups of which no picture shows one lit and another dark.

    Gives the number of pictures in which each group is lit.
    """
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
    return {pieces: lit.bit_count() for pieces, lit, _ in groups}
