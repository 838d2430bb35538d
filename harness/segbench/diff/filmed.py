"""Compares the glass of two traces where a camera saw one or both, so that pictures cannot be paired off.

Each picture that the other source could not have missed must be in the other trace, at about that time.
"""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache

from segbench.diff.align import REACTION, Mismatch, slack
from segbench.diff.clock_ratio import HIGHEST_RATIO, LOWEST_RATIO
from segbench.trace.events import Picture
from segbench.trace.picture import bits, is_blank
from segbench.trace.trace_file import Trace

_RATIO_STEP = 1.02

_bits = lru_cache(maxsize=4096)(bits)


class Showing:
    """One trace's pictures. `marks` are its start, the inputs that both have, and where it stops."""

    def __init__(self, trace: Trace, marks: Sequence[float], off_glass: int) -> None:
        self.stated, self.marks, self._on_glass = trace.coverage.stated, marks, ~off_glass
        self.pictures = [event for event in trace.events if type(event) is Picture]
        self._times = [picture.t for picture in self.pictures]

    def lasting(self, at_least: float) -> Iterator[tuple[Picture, float]]:
        """Those that surely lasted that long, each with its end. Missed ones may have followed it."""
        spare = self.stated.camera_lag + self.stated.shortest_picture
        for picture, end in zip(self.pictures, [*self._times[1:], math.inf], strict=True):
            end = min(end, self.marks[-1])
            is_sure = end - picture.t - spare >= at_least or (self.stated.is_filmed and not at_least)
            if is_sure and not picture.changing and picture.t < end:
                yield picture, end

    def may_show(self, picture: Picture, start: float, end: float) -> bool:
        first = bisect_right(self._times, start) - 1
        # Before its first picture, a camera had yet to find the glass, and any other source had it dark.
        if first < 0 and (self.stated.is_filmed or is_blank(picture.lcd)):
            return True
        near = self.pictures[max(first, 0) : bisect_right(self._times, end)]
        return any(self.agree(picture, each) for each in near)

    def agree(self, first: Picture, second: Picture) -> bool:
        (lit, unknown), (other_lit, other_unknown) = _bits(first.lcd), _bits(second.lcd)
        return not (lit ^ other_lit) & ~(unknown | other_unknown) & self._on_glass


class FilmedGlass:
    def __init__(self, a: Showing, b: Showing) -> None:
        self._a, self._b = a, b
        self._are_stills = a.stated.is_photographed and b.stated.is_photographed
        self._blur = REACTION + sum(
            each.stated.worst_timing + 2 * each.stated.shortest_picture for each in (a, b)
        )

    @property
    def doubt(self) -> str | None:
        """Why no mismatch would not mean a match."""
        a, b = self._a, self._b
        if a.stated.is_photographed != b.stated.is_photographed:
            return "a photograph has no time, so it can be compared only with another photograph"
        if self._are_stills or any(a.lasting(_shortest(b))) or any(b.lasting(_shortest(a))):
            return None
        return "no picture lasted long enough to be compared"

    def best_ratio(self) -> float:
        """Of those by which the two agree for longest, the middle one, since a camera's times are rough."""
        steps = range(
            round(math.log(LOWEST_RATIO, _RATIO_STEP)), round(math.log(HIGHEST_RATIO, _RATIO_STEP)) + 1
        )
        agreed = {}
        for ratio in (_RATIO_STEP**step for step in steps):
            at = self.first_mismatch(ratio)
            agreed[ratio] = at.t_a if at else math.inf
        longest = max(agreed.values())
        best = [ratio for ratio, until in agreed.items() if until >= longest - self._blur]
        return 1.0 if 1.0 in best else best[len(best) // 2]

    def first_mismatch(self, ratio: float) -> Mismatch | None:
        if self._are_stills:
            return self.parting()
        in_a, in_b = (
            next(self._lacking(*each), None)
            for each in ((self._a, self._b, ratio), (self._b, self._a, 1 / ratio))
        )
        found = [Mismatch(*times) for times in (in_a, in_b and in_b[::-1]) if times]
        return min(found, key=lambda each: each.t_a, default=None)

    def parting(self) -> Mismatch | None:
        """Where each goes on from one picture to another that the other never shows, whenever keys came."""
        if self._are_stills:
            pairs = zip(self._a.pictures, self._b.pictures, strict=False)
            return next((Mismatch(x.t, y.t) for x, y in pairs if not self._a.agree(x, y)), None)
        in_a, in_b = _first_of_its_own(self._a, self._b), _first_of_its_own(self._b, self._a)
        if in_a and in_b and self._a.agree(in_a[0], in_b[0]):
            return Mismatch(in_a[1].t, in_b[1].t)
        return None

    def _lacking(self, one: Showing, other: Showing, ratio: float) -> Iterator[tuple[float, float]]:
        """When a picture of `one` came that `other` lacks, and when it was due there."""
        for picture, end in one.lasting(_shortest(other)):
            first, last = (max(0, bisect_left(one.marks, t) - 1) for t in (picture.t, end))
            due, gone = (
                other.marks[n] + (t - one.marks[n]) * ratio for n, t in ((first, picture.t), (last, end))
            )
            leeway = self._blur + slack(end - one.marks[first])
            # The next input may have found the other unit not yet that far on.
            if due + leeway < other.marks[first + 1] and not other.may_show(
                picture, due - leeway, gone + leeway
            ):
                middle = min(self._blur, (end - picture.t) / 2)
                yield picture.t + middle, due + middle * ratio


def _first_of_its_own(one: Showing, other: Showing) -> tuple[Picture, Picture] | None:
    """The first lasting picture that `other` was never seen to show, with the one before it."""
    if any(other.stated.hides(each) and not each.changing for each in other.pictures[1:]):
        return None
    theirs = {each.lcd: each for each in other.pictures if not other.stated.hides(each)}.values()
    is_shared = cache(lambda lcd: any(one.agree(Picture(0, lcd), each) for each in theirs))
    before = None
    for picture, _ in one.lasting(_shortest(other)):
        if not is_shared(picture.lcd):
            return (before, picture) if before else None
        if not one.stated.hides(picture):
            before = picture
    return None


def _shortest(showing: Showing) -> float:
    """By the other unit's clock, which may be the slower."""
    return showing.stated.shortest_picture * HIGHEST_RATIO
