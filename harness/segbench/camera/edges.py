"""A closer look at wide strokes, for a glass that is full of reflections.

A reflection may be far stronger than the digits, but its edges seldom run along a stroke's.
So a stroke is lit if the grey steps up at both of its own edges, and dark if one of them has no step and no
stroke lies near. Arrays have the shape (shift, side, segment, probe).
"""

from dataclasses import dataclass
from functools import lru_cache

import cv2
import numpy as np

from segbench.camera.arrays import Array, projected, sampled
from segbench.camera.fitting import Fit
from segbench.camera.layout import Layout
from segbench.camera.measuring import least_depth, smoothed
from segbench.camera.probes import EDGES, MIDDLE, PROBES
from segbench.camera.sight import Pyramid, halved, scale_of

_THINNEST, _WIDEST = 6, 22  # pixels that a stroke may span in the picture that is looked at
_ACROSS = np.array([-0.39, -0.2, 0.24, 0.43, 0.65], np.float32)  # outwards from an edge, in strokes
_SHIFTS = np.linspace(-0.47, 0.47, 11, dtype=np.float32)
_HERE, _NEAR = 5, slice(4, 7)
_MAX_ANCHORS, _MIN_ANCHORS = 40, 2
_TOO_BLURRED = 0.35  # a step, as a share of a lit segment's depth
_FOREIGN = 3  # a step so many times a lit segment's is the window's edge, or a reflection's
# The rest are shares of a lit segment's step.
_LIT, _LIT_SIDE, _TOO_DEEP = 0.55, 0.35, 2
_FLAT, _DARK, _STROKE_NEAR = 0.22, 0.3, 0.4


@dataclass(frozen=True)
class Verdicts:
    """For every segment. One that was not looked at is neither."""

    lit: Array
    dark: Array
    level: Array


def by_edges(pyramid: Pyramid, fit: Fit, among: Array) -> Verdicts | None:
    """None if the strokes are too thin or too blurred, or too few are lit to say what a step is."""
    measured, layout = fit.measured, fit.gauge.probes.layout
    wide = (layout.widths > 0.8 * layout.stroke) & layout.is_a_stroke
    anchors = np.flatnonzero(measured.lit & wide)
    stroke = scale_of(layout, fit.pose) * layout.stroke
    if stroke < _THINNEST or len(anchors) < _MIN_ANCHORS:
        return None
    is_anchor = np.zeros_like(wide)
    is_anchor[anchors[:: len(anchors) // _MAX_ANCHORS + 1]] = True
    chosen = is_anchor | (among & wide & ~measured.out_of_frame)
    greys, is_bare = _profiles(pyramid, fit, chosen, max(0, int(np.ceil(np.log2(stroke / _WIDEST)))))
    steps = _steps(greys)
    glass, step = np.zeros((2, len(wide)), np.float32)
    glass[chosen] = np.maximum(1, np.median(greys[2, _HERE].min(0), -1))
    step[chosen] = np.clip(np.median(steps[_NEAR], -1).max((0, 1)), 0, glass[chosen])
    if np.median(step[is_anchor] / measured.depth[is_anchor]) < _TOO_BLURRED:
        return None
    ratio, beside = (
        smoothed(layout, each, is_anchor)[chosen, None] for each in (step / np.maximum(1, glass), glass)
    )
    seen = np.maximum(1, np.minimum(greys[2], greys[1] + ratio * beside))
    least, most = least_depth(ratio, beside, seen), ratio * np.maximum(seen, beside)
    levels = (steps / least - measured.ghost) / (1 - measured.ghost)
    counts = is_bare & (least > np.maximum(0.25 * ratio * beside, 2 * measured.noise))
    counts &= greys[:4].max(0) - greys[0] < _FOREIGN * most
    is_by_the_case = np.median(((greys[4] - greys[0]) / most)[_HERE], -1) > _FOREIGN
    is_veiled = np.median(least[_HERE], (0, 2)) < 0.6 * (ratio * beside)[:, 0]
    body = np.median((greys[2, _HERE].min(0) - greys[0, _HERE].max(0)) / least[_HERE].min(0), -1)
    lit, dark, level = _judged(levels, counts, is_by_the_case, is_veiled, body)
    verdicts = Verdicts(np.zeros_like(wide), np.zeros_like(wide), np.full(len(wide), np.nan))
    verdicts.lit[chosen], verdicts.dark[chosen], verdicts.level[chosen] = lit & ~dark, dark & ~lit, level
    return verdicts


def _profiles(pyramid: Pyramid, fit: Fit, chosen: Array, level: int) -> tuple[Array, Array]:
    """The greys across each edge, and whether they are in the frame and clear of print and of other ink."""
    gauge, measured = fit.gauge, fit.measured
    layout, edges = gauge.probes.layout, gauge.probes.points[EDGES][:, chosen]
    outwards = edges - gauge.probes.points[MIDDLE, chosen]
    outwards *= layout.stroke / (np.linalg.norm(outwards, axis=-1, keepdims=True) + 1e-3)
    offsets = _ACROSS[:, None, None] + _SHIFTS[:, None] * np.array([1, -1], np.float32)
    points = edges + outwards * offsets[..., None, None, None]
    image, seen = pyramid[level], projected(halved(level) @ fit.pose, points + gauge.bent[chosen])
    in_frame = ((seen[:4] >= 0) & (seen[:4] <= np.array(image.shape[::-1]) - 1)).all((0, -1))
    owners = _owners(layout)
    x, y = np.moveaxis(np.clip(points[2:4, _HERE].round(), 0, np.array(owners.shape[::-1]) - 1), -1, 0)
    owner = owners[y.astype(int), x.astype(int)]
    may_be_inked = np.concatenate([~measured.dark, [True, False]])  # and then print, and bare glass
    is_inked = may_be_inked[owner] & (owner != np.flatnonzero(chosen)[:, None])
    return sampled(image, seen, 0).astype(np.float32), in_frame & ~is_inked.any(0)


@lru_cache(4)
def _owners(layout: Layout) -> Array:
    """For each pixel, the index of its segment; -2 for a printed line, and -1 for bare glass."""
    size = np.ones((2 * round(layout.stroke) + 1,) * 2, np.uint8)
    owners = np.where(cv2.morphologyEx(layout.shade, cv2.MORPH_BLACKHAT, size) > 0.2, -2, -1).astype(np.int16)
    for index, shape in enumerate(layout.shapes):
        owners[shape.place][shape.ink > 64] = index
    return owners


def _steps(greys: Array) -> Array:
    """Less the slope that goes on at both sides of the edge, which is the light's."""
    inside, outside = greys[1] - greys[0], greys[3] - greys[2]
    slope = np.where(inside * outside > 0, np.sign(inside) * np.minimum(np.abs(inside), np.abs(outside)), 0)
    return np.asarray(greys[2] - greys[1] - slope * (_ACROSS[2] - _ACROSS[1]) / (_ACROSS[1] - _ACROSS[0]))


def _judged(
    levels: Array, counts: Array, is_by_the_case: Array, is_veiled: Array, body: Array
) -> tuple[Array, Array, Array]:
    """Lit, dark and the level. `body` is how much darker the inside of a stroke is than both its sides."""
    lows, middles, highs = _quartiles(levels, counts)
    sides = np.where(np.isnan(middles[_HERE]), np.nan, np.fmax.reduce(middles[_NEAR]))
    weak, strong, low = np.fmin(*sides), np.fmax(*sides), np.fmin(*np.fmax.reduce(lows[_NEAR]))
    has_both, level = ~np.isnan(sides).any(0), (weak + strong) / 2
    ridge = np.fmax.reduce(np.where(has_both, middles.min(1), np.fmin(middles[:, 0], middles[:, 1])))
    agree = (strong < 2.5 * weak) | (~is_veiled & (weak > 0.5))
    lit = (level > _LIT) & (weak > _LIT_SIDE) & (weak < _TOO_DEEP) & (body > 0.2)
    lit &= np.where(has_both, agree, ~is_veiled) & (low > np.where(has_both & ~is_veiled, 0.15, 0.3))
    # The case's shadow can hide an edge of a lit stroke, and so can a reflection's edge for part of the way.
    is_flat = ~is_by_the_case & (sides < _FLAT)
    is_level = is_flat & (lows[_HERE] > -_DARK) & (highs[_HERE] < _DARK)
    could_be_lit = (strong > _LIT) & (strong < _TOO_DEEP)
    dark = is_level.any(0) | (has_both & ((strong < _DARK) | (is_flat.any(0) & ~could_be_lit)))
    return lit, dark & ~(ridge > _STROKE_NEAR), np.where(lit, level, weak)


def _quartiles(levels: Array, counts: Array) -> Array:
    """Along each edge, of the probes that count; NaN if too few do."""
    count = counts.sum(-1, keepdims=True)
    places = np.round(np.maximum(count - 1, 0) * np.array([0.25, 0.5, 0.75])).astype(int)
    found = np.take_along_axis(np.sort(np.where(counts, levels, np.inf), -1), places, -1)
    return np.moveaxis(np.where(count >= PROBES // 2, found, np.nan), -1, 0)
