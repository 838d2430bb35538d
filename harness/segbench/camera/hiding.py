"""Finds the segments that something lies in front of. Under a finger, a lit one looks just like a dark one.

A shadow keeps the glass's colour. A reflection only adds light, and ends at the window's edge. A finger does
neither, and breaks that edge where it comes in.
"""

import numpy as np

from segbench.camera.arrays import Array, Pose, projected, sampled
from segbench.camera.fitting import Fit
from segbench.camera.frames import Frame
from segbench.camera.layout import Layout
from segbench.camera.measuring import smoothed
from segbench.camera.patches import under_patches
from segbench.camera.sight import Pyramid, halved

_TINT, _LEAST_TINT = 0.075, 5  # a change of colour, as a share of the grey; and in steps of Cb and Cr
_DEEPEST_SHADOW = 0.33
_ALONG_A_SIDE = 20
_ASTRIDE = np.array(
    [-0.025, -0.008, 0.008, 0.025]
)  # outwards from the edge, as shares of the segments' longer side
_PLAIN_EDGE = 0.25  # a step across it, as a share of the grey
_FINGER = 0.45  # how far one reaches in, likewise


class Cover:
    """For one placing of a glass. `window` is the corners in the layout, or empty."""

    def __init__(self, layout: Layout, window: Array) -> None:
        self._layout = layout
        self._glass: Array | None = None  # its colour, when something was last lit
        self._rim = np.zeros((len(_ASTRIDE), 0, 2), np.float32)
        if len(window):
            along = (np.arange(_ALONG_A_SIDE)[:, None, None] + 0.5) / _ALONG_A_SIDE
            sides = np.roll(window, -1, 0) - window
            outwards = sides[:, ::-1] * (1, -1) / np.linalg.norm(sides, axis=1, keepdims=True)
            rim = [window + along * sides + outwards * way * layout.side for way in _ASTRIDE]
            self._rim = np.array(rim, np.float32).reshape(len(_ASTRIDE), -1, 2)
        drawn_greys = sampled(layout.view, projected(layout.to_view, self._rim), 0).astype(np.float32)
        self._is_edge = np.ptp(drawn_greys, axis=0) > _PLAIN_EDGE * (20 + drawn_greys.max(0))
        self._reaches = _size(layout.centres[:, None] - self._rim[0]) < _FINGER * layout.side
        drawn = Frame.from_bgr(0, layout.backdrop)
        colours = _colours(Pyramid(drawn, False), layout.centres)
        self._printed = _tints(colours) - np.median(_tints(colours), 0)

    def hidden(self, pyramid: Pyramid, fit: Fit, lit: Array) -> Array:
        pose, probes, measured = fit.pose, fit.gauge.probes, fit.measured
        layout = self._layout
        colours = np.sort(_colours(pyramid, projected(pose, probes.points[1, :, 1::3])), 1)[:, 1]
        if lit.sum() > 2 or self._glass is None:
            self._glass = np.median(colours[lit] if lit.sum() > 2 else colours, 0)
        glass, grey = self._glass, colours[:, 0]
        change = _tints(colours) - _tints(glass)
        apart = np.minimum(_size(change), _size(change - self._printed))
        slack = np.maximum(_TINT, _LEAST_TINT / (grey + 10))
        tinted = apart > slack
        if tinted.any() and lit.any():  # a segment that shows through a tint vouches for those beside it
            local = np.stack([smoothed(layout, each, lit) for each in change.T], -1)
            tinted &= _size(change - local) > slack
        broken, whole, inside = self._edge(pyramid, pose)
        if tinted.any():
            adds_light = (_rgb(colours) > 0.8 * _rgb(glass)).all(-1)
            like = (
                _size(_tints(colours)[:, None] - _tints(inside[whole]))
                < np.maximum(slack, 0.6 * apart)[:, None]
            )
            tinted &= ~(adds_light & (like & self._reaches[:, whole]).any(1))
        like = _size(colours[:, None] - inside[broken]) < (6 + 0.15 * grey)[:, None]
        too_dark = measured.glass < _DEEPEST_SHADOW * measured.memory.glass
        patched = under_patches(pyramid, fit, lit, self._rim[0, whole], self._rim[0, broken])
        return np.asarray(~lit & (tinted | too_dark | patched | (like & self._reaches[:, broken]).any(1)))

    def _edge(self, pyramid: Pyramid, pose: Pose) -> tuple[Array, Array, Array]:
        """Where the window's edge is broken, where it is whole, and the colour just inside it."""
        points = projected(pose, self._rim)
        across = _colours(pyramid, points)
        in_frame = ((points >= 0) & (points < np.array(pyramid[0].shape[::-1]) - 2)).all((0, 2))
        step = _size(np.ptp(across, axis=0)) / (20 + across[..., 0].max(0))
        usual = np.median(step[in_frame]) if in_frame.any() else 0
        broken = in_frame & self._is_edge & (step < 0.2 * usual) & (usual > _PLAIN_EDGE)
        return broken, in_frame & (step > 0.4 * usual), across[0]


def _colours(pyramid: Pyramid, points: Array) -> Array:
    """Grey, Cb and Cr."""
    frame, halves = pyramid.frame, projected(halved(1), points)
    grey = sampled(pyramid[1], halves, 0)
    planes = [
        255 - grey if pyramid.is_negative else grey,
        *(sampled(each, halves, 128) for each in (frame.blue, frame.red)),
    ]
    return np.stack(planes, -1).astype(np.float32) - np.array([0, 128, 128], np.float32)


def _tints(colours: Array) -> Array:
    return np.asarray(colours[..., 1:] / (colours[..., :1] + 10))


def _rgb(colours: Array) -> Array:
    return np.asarray(colours @ np.array([[1, 1, 1], [0, -0.344, 1.772], [1.402, -0.714, 0]]))


def _size(vectors: Array) -> Array:
    return np.asarray(np.sqrt((vectors * vectors).sum(-1)))
