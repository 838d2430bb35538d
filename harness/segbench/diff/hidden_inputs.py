"""Tells a real difference from one that comes of an input's timing, where a trace could not see that input.

Two traces have the same inputs in the same order, but not at the same times. One that comes at another time
moves what follows it, and cuts short or prolongs what went before.
"""

from collections.abc import Sequence

from segbench.diff.align import REACTION, TIME_SLACK, Mismatch, slack
from segbench.diff.channels import Series
from segbench.diff.clock_ratio import Same

_ROUNDING = 1e-6


def is_beyond_timing(
    series: tuple[Series, Series],
    at: Mismatch,
    hidden: tuple[Sequence[float], Sequence[float]],
    ratio: float,
    same: Same,
) -> bool:
    a, b = series
    i, j = a.count_until(at.t_a + _ROUNDING) - 1, b.count_until(at.t_b + _ROUNDING) - 1
    if min(i, j) < 0 or same(a.values[i], b.values[j]):
        return False
    # Each shows what the other never does.
    if not any(same(a.values[i], y) for y in b.values) and not any(same(x, b.values[j]) for x in a.values):
        return True
    # Or one value stands in place of another, well away from any such input, and the two then go on in step.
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
