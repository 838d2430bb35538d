"""Decides from a frame's greys which segments are lit, which dark, and which it cannot tell.

A stroke is compared only with the glass on either side of it, since the light differs from place to place. It
is lit if it is darker than both all along. It is dark only if a lit one would have shown there.
"""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from segbench.camera.arrays import Array
from segbench.camera.layout import Layout
from segbench.camera.probes import BLURS, INSIDE, MIDDLE, OUTSIDE, PROBES, SIDES, Probes

_LOW, _MID, _HIGH = PROBES // 4, PROBES // 2, PROBES - 1 - PROBES // 4
_USUAL_CONTRAST, _PLAIN_CONTRAST, _FAINTEST_CONTRAST = 0.5, 0.35, 0.07
_LIT, _LIT_ALL_ALONG, _DARK, _DARK_ALL_ALONG = 0.56, 0.4, 0.34, 0.46  # shares of a lit segment's depth
_FLAT, _ASKEW = 0.45, 0.1  # likewise
_MAX_PASSES, _SETTLED = 6, 0.2
_WHITE = 262
_HEADROOM = 0.35  # of the usual way from the glass to white; nearer than that, glare may have wiped out ink
_VEILED = 0.7  # of a lit segment's usual depth
_FORGETTING = 0.98  # a frame; or else it would follow a glass that fades down to its dark segments
_NODES = 7  # along the glass, at which its contrast is gauged
_LEAST_NOISE = 0.6


@dataclass(frozen=True)
class Memory:
    """What the last frames showed."""

    contrast: float  # of a lit segment
    glass: float  # the grey beside one
    ink: Array  # how lit each segment was, from 0 to 1
    blur: float


@dataclass(frozen=True)
class Measured:
    lit: Array
    dark: Array
    uneven: Array  # neither, though it could be seen: the probes may be off their strokes
    askew: Array  # those of them that have ink beside the probes, and not under them
    washed_out: Array
    out_of_frame: Array
    contrast: Array
    level: Array
    glass: Array  # the grey beside each segment
    depth: Array  # how much darker than that a lit one would be
    greys: Array  # at the probes' points, with the backdrop and the neighbours' ink taken out
    memory: Memory
    has_ink: bool  # whether some segments stand out as lit ones do
    noise: float
    ghost: float  # how strongly the dark segments show, against a lit one


def measure(probes: Probes, samples: Array, in_frame: Array, memory: Memory | None) -> Measured:
    """A segment's ink spills onto its neighbours' probes. Each pass takes out what the last one found."""
    blur = memory.blur if memory else BLURS[1]
    response = probes.response(blur)
    plain, gain = samples / response.shade, response.gain
    greys, ink = plain, memory.ink if memory else np.zeros(len(in_frame), np.float32)
    depth = np.sort(plain[1], 1)[:, _MID] * (memory.contrast if memory else 0)
    for done in range(_MAX_PASSES):
        greys = response.unspilled(plain, ink, depth)
        beside = np.minimum(*greys[SIDES])
        depths = np.sort((beside - greys[MIDDLE]) / gain, 1)
        low, mid, high = depths[:, _LOW], depths[:, _MID], depths[:, _HIGH]
        glass = np.maximum(1, np.sort(beside, 1)[:, _MID] + np.maximum(0, mid) * response.own_on_sides)
        noise = max(_LEAST_NOISE, _quantile(((high - low) * gain[:, _MID])[in_frame], 0.4) / 1.2)
        anchors, contrast, faint = _anchors(np.where(in_frame, (low + mid) / 2 / glass, 0), memory)
        ratio, usual = _lit_nearby(probes.layout, anchors, mid, glass, contrast)
        depth, least = np.maximum(0.5, ratio * glass), least_depth(ratio, usual, glass)
        last, ink = ink, np.clip(mid / np.maximum(least, np.minimum(depth, mid)), 0, 1)
        ink *= np.clip(ink / _DARK * 2 - 1, 0, 1)
        if (done or (memory and memory.contrast)) and np.abs(ink - last).max() < _SETTLED:
            break

    faintness = min(faint / contrast, 0.3) * 0.7  # a dark segment shows a little
    ghost = faintness * depth
    span = least - ghost
    can_see = in_frame & (span * gain[:, _MID] > 2.5 * noise) & (least > 0.15 * depth) & response.is_resolved
    headroom = _WHITE - np.maximum(usual, _quantile(glass[in_frame], 0.5))
    can_see &= _WHITE - np.sort(greys[: SIDES.stop].max(0), 1)[:, _HIGH] > _HEADROOM * headroom
    lit = in_frame & (mid > ghost + _LIT * span) & (low > ghost + _LIT_ALL_ALONG * span)
    lit &= (mid > 0.36 * depth) & (mid * gain[:, _MID] > 2.5 * noise) & anchors.any()
    dark = can_see & (mid < ghost + _DARK * span) & (high < ghost + _DARK_ALL_ALONG * span)
    dark &= mid > -0.5 * depth  # or else something lighter lies over it
    # On the slope of a glare, a faint stroke may be no darker than its darker side.
    slope = np.sort(np.abs(np.subtract(*greys[SIDES])) / gain, 1)[:, _MID]
    dark &= (least > _VEILED * ratio * usual) | (mid + slope / 2 < ghost + _DARK_ALL_ALONG * span)
    # Ink beside the probes may be this segment's own, if the pose is a little out.
    is_flat = np.sort(np.ptp(greys[:INSIDE], axis=0), 1)[:, _MID] < ghost + _FLAT * depth + 3 * noise
    dark &= is_flat
    is_inked = np.sort(np.maximum(*greys[SIDES]) - greys[MIDDLE], 1)[:, _LOW] > 0.8 * depth
    if not anchors.any():
        dark &= np.abs(mid / glass - _quantile(mid / glass, 0.5)) < 0.15 * contrast
    if anchors.any():
        kept = max(contrast, _FORGETTING * memory.contrast) if memory else contrast
        memory = Memory(kept, float(glass[anchors].mean()), ink, _blur_of(probes, greys, lit, blur))
    elif memory:
        memory = Memory(memory.contrast, _quantile(glass, 0.5), ink, blur)
    return Measured(
        lit,
        dark,
        can_see & ~lit & ~dark,
        can_see & ~is_flat & (low < ghost + _ASKEW * span) & ~lit & ~is_inked,
        in_frame & ~can_see & ~lit,
        ~in_frame,
        np.where(can_see | lit, mid / glass, np.nan),
        np.where(can_see | lit, mid / np.maximum(least, np.minimum(depth, mid / 0.9)), np.nan),
        glass,
        depth,
        greys,
        memory or Memory(0, _quantile(glass, 0.5), ink, blur),
        bool(anchors.any()),
        noise,
        faintness,
    )


def _quantile(values: Array, share: float) -> float:
    place = int(share * (len(values) - 1))
    return float(np.partition(values, place)[place]) if len(values) else 0.0


def _anchors(contrasts: Array, memory: Memory | None) -> tuple[Array, float, float]:
    """The segments that are plainly lit, their contrast, and that of the dark ones."""
    known = memory.contrast if memory else 0
    ordered = np.sort(contrasts)
    top, faint = float(ordered[-1]), max(0, float(ordered[len(ordered) // 8]))
    if len(ordered) > 3 and ordered[-3] > 0.4 * top:  # a speck of dirt must not set the standard
        top = float(ordered[-3])
    stands_out = top > max(2.5 * faint, faint + _FAINTEST_CONTRAST, 0.5 * known)
    if not (stands_out or top > (0.65 * known or _PLAIN_CONTRAST)):
        return np.zeros(len(contrasts), bool), known or _USUAL_CONTRAST, faint
    anchors = contrasts > 0.5 * top
    contrast, others = _quantile(contrasts[anchors], 0.5), contrasts[~anchors]
    return anchors, contrast, max(0, _quantile(others, 0.4))


def _lit_nearby(
    layout: Layout, anchors: Array, depths: Array, glass: Array, contrast: float
) -> tuple[Array, Array]:
    """For each segment, the contrast of the lit ones near it, and the grey beside those."""
    if anchors.any():
        return smoothed(layout, depths / glass, anchors), smoothed(layout, glass, anchors)
    return np.full(len(glass), contrast), np.full(len(glass), _quantile(glass, 0.5))


def least_depth(contrast: Array, beside: Array, glass: Array) -> Array:
    """How much darker a segment would be if lit, at least, from the contrast and the grey of lit ones.

    Where the glass is lighter than that, more light may fall on it, or it may be under glare.
    """
    veiled = np.minimum(beside / glass, np.maximum(1, _WHITE - glass) / np.maximum(1, _WHITE - beside))
    return np.asarray(np.maximum(0.5, contrast * np.where(glass > beside, beside * veiled, glass)))


def smoothed(layout: Layout, values: Array, among: Array) -> Array:
    """For each segment, the mean of those values among the chosen segments near it."""
    weights = _nearness(layout)
    chosen = among.astype(np.float32)
    near = (weights @ np.stack([np.where(among, values, 0), chosen], 1)).astype(np.float32)
    total, count = (weights.T @ near).T
    prior = 0.3  # so much of a segment that has the mean of them all
    return np.asarray((total + prior * values[among].mean()) / (count + prior))


@lru_cache(4)
def _nearness(layout: Layout) -> Array:
    pitch = layout.side / (_NODES - 1)
    xs, ys = (np.arange(low, high + pitch / 2, pitch) for low, high in layout.corners[[0, 2]].T)
    nodes = np.stack(np.meshgrid(xs, ys), -1).reshape(-1, 1, 2)
    weights = np.exp(-((nodes - layout.centres) ** 2).sum(-1) / (2 * (0.6 * pitch) ** 2))
    return np.asarray(weights / np.linalg.norm(weights, axis=0), np.float32)


def _blur_of(probes: Probes, greys: Array, lit: Array, blur: float) -> float:
    """One step towards the blur at which the lit strokes' edges would be as steep as they are."""

    def steepness(ink: Array) -> float:
        whole = (ink[MIDDLE] - (ink[1] + ink[2]) / 2)[lit].sum()
        return float((ink[INSIDE] - ink[OUTSIDE])[lit].sum() / whole) if whole else 0

    seen, now = steepness(greys), steepness(probes.response(blur).own)
    step = BLURS.index(blur) + (1 if seen < now else -1)
    if not (now and abs(seen / now - 1) > 0.08 and 0 <= step < len(BLURS)):
        return blur
    return BLURS[step] if abs(steepness(probes.response(BLURS[step]).own) - seen) < abs(now - seen) else blur
