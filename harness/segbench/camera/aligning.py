"""Moves a pose until the two edges of every lit stroke are equally dark."""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from segbench.camera.arrays import Array, Pose
from segbench.camera.measuring import Measured
from segbench.camera.probes import EDGES, MIDDLE, PROBES, SIDES, Probes
from segbench.camera.sight import Gauge

# How far a pose is expected to be out, in strokes at the edge: shift, stretch, perspective and bend.
_DOUBT = np.array([1, 1, 0.3, 0.3, 0.3, 0.3, 0.15, 0.15, 0.2, 0.2, 0.2])
_BEND = slice(8, 11)
_FEW = 0.15
_USUAL_BEND = 0.0015  # of the glass's length
_EDGE_NOISE = 0.25  # of a lit segment's depth


def aligned(gauge: Gauge, measured: Measured, pose: Pose, loose: bool = False) -> tuple[Gauge, Pose, float]:
    """One step, and how many of the picture's pixels it moves the lit segments.

    If `loose`, the probes may be a stroke's width out, so any segment with ink near it counts.
    """
    probes, greys, depth = gauge.probes, measured.greys, measured.depth[:, None]
    chosen = measured.lit.copy()
    if (others := ~chosen if loose else measured.uneven).any():
        near = greys[:, others]
        darkest = np.minimum(near[MIDDLE], np.minimum(*near[EDGES]))
        chosen[others] = (
            np.sort(np.maximum(*near[SIDES]) - darkest, 1)[:, PROBES // 2] > 0.45 * depth[others, 0]
        )
    if not chosen.any():
        return gauge, pose, 0
    response = probes.response(measured.memory.blur)
    greys, own, slope = greys[:, chosen], response.own[:, chosen], response.slope[chosen]
    tilt = 0 if loose else 0.3 * (greys[1] - greys[2] + depth[chosen] * (own[1] - own[2]))
    error = np.clip((greys[3] - greys[4] - tilt) / depth[chosen] + own[3] - own[4], -1, 1).ravel()
    motion, to_unit = _motions(probes)
    rows = np.einsum("spd,spdk->spk", slope, motion[chosen]).reshape(-1, len(_DOUBT))
    prior = np.diag((_EDGE_NOISE / (_DOUBT * probes.layout.stroke)) ** 2)
    weighted = rows * (1 if loose else 1 / (1 + (error[:, None] / (2 * _EDGE_NOISE)) ** 2))
    # Most lenses bend little, and a bend could make a wrong pose seem to fit. So it is the last to move.
    is_close = not loose and measured.uneven.sum() <= _FEW * measured.lit.sum()
    straight = np.zeros(len(_DOUBT))
    straight[_BEND] = (_EDGE_NOISE / (_USUAL_BEND * probes.layout.side * (1 if is_close else 0.05))) ** 2
    pull = is_close * straight * np.concatenate([np.zeros(_BEND.start), gauge.bend])
    step = np.linalg.solve(weighted.T @ rows + prior + np.diag(straight), weighted.T @ error - pull)
    x, y, xx, xy, yx, yy, px, py = step[: _BEND.start] * to_unit[0, 0]
    change = np.array([[1 + xx, xy, x], [yx, 1 + yy, y], [-px, -py, 1]])
    moved = float(np.abs(motion[chosen, 0] @ step).max()) / probes.pixel
    bent = replace(gauge, bend=tuple(gauge.bend + step[_BEND]))
    return bent, pose @ np.linalg.inv(to_unit) @ change @ to_unit, moved


@lru_cache(8)
def _motions(probes: Probes) -> tuple[Array, Pose]:
    """How each probe moves with each of the eight numbers of a pose, and the three of a bend."""
    centre, half = probes.layout.corners.mean(0), probes.layout.side / 2
    x, y = np.moveaxis((probes.points[MIDDLE] - centre) / half, -1, 0)
    one, zero = np.ones_like(x), np.zeros_like(x)
    motion = [[one, zero, x, y, zero, zero, x * x, x * y], [zero, one, zero, zero, x, y, x * y, y * y]]
    to_unit = np.array([[1, 0, -centre[0]], [0, 1, -centre[1]], [0, 0, half]]) / half
    return np.concatenate([np.array(motion, np.float32).transpose(2, 3, 0, 1), probes.bends], -1), to_unit
