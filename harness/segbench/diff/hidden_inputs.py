"""Tells a real difference from one that comes of an input's timing, where a trace could not see that input.

Two traces have the same inputs in the same order, but not at the same times. One that comes at another time
moves what follows it, and cuts short or prolongs what went before.
"""

from collections.abc import Iterator, Sequence
from itertools import chain, islice

from segbench.diff.align import REACTION, ROUNDING, TIME_SLACK, Mismatch, slack
from segbench.diff.clock_ratio import Same
from segbench.render.channels import Series
from segbench.trace.picture import masked

_MAX_CHANGES_TRIED = 50


def beyond_timing(
    series: tuple[Series, Series],
    at: Mismatch,
    hidden: tuple[Sequence[float], Sequence[float]],
    ratio: float,
    same: Same,
) -> Mismatch | None:
    """That mismatch or a later one, if no timing of the `hidden` inputs could have made it."""
    a, b = series
    places = [{value: n for n, value in enumerate(each.values)} for each in series]

    def are_strangers(i: int, j: int) -> bool:
        """One shows what the other never does, and the other what the first does not come to."""
        flashing = _flashing(a, i) | _flashing(b, j)
        ours, theirs = _without(flashing, a.values[i]), _without(flashing, b.values[j])
        in_a = max((n for x, n in places[0].items() if same(x, theirs)), default=-1)
        in_b = max((n for y, n in places[1].items() if same(ours, y)), default=-1)
        return min(in_a, in_b) < 0 and in_a < max(i - 1, 0) and in_b < max(j - 1, 0)

    def is_a_stand_in(i: int, j: int) -> bool:
        """One value is in place of another, well away from any such input, and the two then go on in step."""
        if i + 1 == len(a.values) or j + 1 == len(b.values) or not same(a.values[i + 1], b.values[j + 1]):
            return False
        spans = (a.times[i], a.times[i + 1]), (b.times[j], b.times[j + 1])
        lasted_a, lasted_b = (end - start for start, end in spans)
        began_together = abs((at.t_a - a.times[i]) - (at.t_b - b.times[j]) / ratio) <= TIME_SLACK
        is_near_an_input = any(
            start - REACTION - TIME_SLACK <= t <= end + TIME_SLACK
            for (start, end), times in zip(spans, hidden, strict=True)
            for t in times
        )
        return began_together and abs(lasted_a - lasted_b / ratio) <= slack(lasted_a) and not is_near_an_input

    def unlike_changes_together(after: int) -> Iterator[tuple[int, int]]:
        for i in range(after + 1, len(a.values)):
            due = at.t_b + (a.times[i] - at.t_a) * ratio
            j = b.count_until(due + TIME_SLACK) - 1
            if j >= 0 and b.times[j] >= due - TIME_SLACK and not same(a.values[i], b.values[j]):
                yield i, j

    i, j = a.count_until(at.t_a + ROUNDING) - 1, b.count_until(at.t_b + ROUNDING) - 1
    if min(i, j) >= 0 and not same(a.values[i], b.values[j]) and (are_strangers(i, j) or is_a_stand_in(i, j)):
        return at
    # With too little to tell the clock by, changes that belong together may not be at the same time.
    later = chain(islice(unlike_changes_together(i), _MAX_CHANGES_TRIED), _only_unlike(a, b, same))
    return next((Mismatch(a.times[m], b.times[n]) for m, n in later if are_strangers(m, n)), None)


def _only_unlike(a: Series, b: Series, same: Same) -> Iterator[tuple[int, int]]:
    """The place of the one value that differs, where all before it and some after it agree."""
    if len(a.values) == len(b.values):
        places = [n for n, pair in enumerate(zip(a.values, b.values, strict=True)) if not same(*pair)]
        if len(places) == 1 and places[0] + 1 < len(a.values):
            yield places[0], places[0]


def _flashing(series: Series, place: int) -> set[int]:
    """The digits that go to and fro about then. An input in their other phase makes a new picture."""
    near = [each for each in series.values[max(place - 3, 0) : place + 4] if isinstance(each, str)]
    return {
        digit
        for pictures in zip(near, near[1:], near[2:], strict=False)
        for digit, (before, during, after) in enumerate(zip(*pictures, strict=True))
        if before == after != during
    }


def _without(digits: set[int], value: object) -> object:
    return masked(value, digits) if isinstance(value, str) else value
