"""Estimates how much longer everything takes in the second trace."""

from collections.abc import Callable, Iterator
from itertools import pairwise
from statistics import median
from typing import Any

from segbench.render.channels import Channels, Series

# Two units that are each up to 20% off, with a little room.
LOWEST_RATIO, HIGHEST_RATIO = 1 / 1.55, 1.55
_SHORTEST_GAP = 0.1  # a picture is timed only to a scan or so
_GAP_SLACK = 0.04
_FURTHEST_OFFSET = 2

Same = Callable[[Any, Any], bool]


def pitch_ratio(a: Channels, b: Channels) -> float | None:
    """A's pitch over B's, from the first tone that follows each input."""
    ratios = []
    for spans in _spans(a, b, a.tone, b.tone):
        firsts = [
            next(
                (series.values[i][0] for i in span if series.values[i][0] and not series.values[i - 1][0]),
                None,
            )
            for series, span in zip((a.tone, b.tone), spans, strict=True)
        ]
        if firsts[0] and firsts[1]:
            ratios.append(firsts[0] / firsts[1])
    plausible = [ratio for ratio in ratios if LOWEST_RATIO <= ratio <= HIGHEST_RATIO]
    return median(plausible) if plausible else None


def time_ratio(a: Channels, b: Channels, same_picture: Same, same_tone: Same) -> float | None:
    """From the gaps between changes that both traces show with no input in between."""
    gaps = [*_gaps(a, b, a.lcd, b.lcd, same_picture), *_gaps(a, b, a.tone, b.tone, same_tone)]
    gaps = [
        (x, y) for x, y in gaps if x >= _SHORTEST_GAP and LOWEST_RATIO - 0.1 <= y / x <= HIGHEST_RATIO + 0.1
    ]
    if not gaps:
        return None
    rough = median(y / x for x, y in gaps)
    agreeing = [(x, y) for x, y in gaps if abs(y - x * rough) <= _GAP_SLACK + 0.06 * y] or gaps
    ratio = sum(y for _, y in agreeing) / sum(x for x, _ in agreeing)
    return min(max(ratio, LOWEST_RATIO), HIGHEST_RATIO)


def delay_ratio(a: Channels, b: Channels, same_picture: Same) -> float | None:
    """From how long after each input the first picture comes, where that is long enough to time."""
    ratios = []
    for start_a, start_b, (span_a, span_b) in zip(a.marks, b.marks, _spans(a, b, a.lcd, b.lcd), strict=False):
        if span_a and span_b and same_picture(a.lcd.values[span_a[0]], b.lcd.values[span_b[0]]):
            x, y = a.lcd.times[span_a[0]] - start_a, b.lcd.times[span_b[0]] - start_b
            if x >= _SHORTEST_GAP and LOWEST_RATIO <= y / x <= HIGHEST_RATIO:
                ratios.append((x, y / x))
    return max(ratios)[1] if ratios else None


def _spans(a: Channels, b: Channels, in_a: Series, in_b: Series) -> Iterator[tuple[range, range]]:
    for (start_a, end_a), (start_b, end_b) in zip(pairwise(a.marks), pairwise(b.marks), strict=False):
        yield (
            range(in_a.count_until(start_a), in_a.count_until(end_a)),
            range(in_b.count_until(start_b), in_b.count_until(end_b)),
        )


def _gaps(a: Channels, b: Channels, in_a: Series, in_b: Series, same: Same) -> Iterator[tuple[float, float]]:
    for span_a, span_b in _spans(a, b, in_a, in_b):
        # The input may have found one unit a change or two ahead of the other.
        offsets = [(0, 0), *((n, 0) for n in range(1, _FURTHEST_OFFSET + 1))]
        offsets += [(0, n) for n in range(1, _FURTHEST_OFFSET + 1)]
        longest: list[tuple[int, int]] = []
        for skip_a, skip_b in offsets:
            run = []
            for i, j in zip(span_a[skip_a:], span_b[skip_b:], strict=False):
                if not same(in_a.values[i], in_b.values[j]):
                    break
                run.append((i, j))
            longest = max(longest, run, key=len)
        for (i, j), (next_i, next_j) in pairwise(longest):
            yield in_a.times[next_i] - in_a.times[i], in_b.times[next_j] - in_b.times[j]
