"""Finds what lies in front of a glass by its outline, whatever its colour.

Light changes gently across a glass. A patch with a sharp outline and no ink may be a finger or a label.
"""

from functools import lru_cache

import cv2
import numpy as np

from segbench.camera.arrays import Array, Pose, projected, scaling
from segbench.camera.fitting import Fit
from segbench.camera.layout import Layout
from segbench.camera.probes import MIDDLE, PROBES
from segbench.camera.sight import Pyramid

_SIDE, _SPARE = 100, 8  # pixels of the image that is searched: across the segments, and beyond the layout
_CLIFF, _UNLIKE = 0.13, 0.15  # differences of the grey's logarithm
_NEIGHBOURS = 4
_GROWN = np.ones((5, 5), np.uint8)


def under_patches(pyramid: Pyramid, fit: Fit, lit: Array, whole_rim: Array, broken_rim: Array) -> Array:
    """The rims are points just inside the window's edge. A shadow or a reflection leaves that edge whole."""
    measured, layout = fit.measured, fit.gauge.probes.layout
    glass, hidden = np.log(measured.glass + 8), np.zeros_like(lit)
    if np.abs(glass[_neighbours(layout)] - glass).max() < _CLIFF:
        return hidden
    shade, to_small, ink_size = _small(layout)
    image = pyramid.warped(fit.pose @ np.linalg.inv(to_small), shade.shape[::-1]) / shade
    light = np.log(cv2.morphologyEx(image, cv2.MORPH_CLOSE, ink_size) + 8)
    is_even = cv2.morphologyEx(light, cv2.MORPH_GRADIENT, _GROWN[:3, :3]) < _CLIFF
    count, patches = cv2.connectedComponents(is_even.astype(np.uint8), connectivity=4)

    def at(image: Array, points: Array) -> Array:
        places = np.clip(projected(to_small, points).round(), 0, np.array(image.shape[::-1]) - 1).astype(int)
        return np.asarray(image[places[..., 1], places[..., 0]])

    def tally(points: Array) -> Array:
        return np.bincount(at(patches, points).ravel(), minlength=count)

    middles = fit.gauge.probes.points[MIDDLE]
    inked, held = tally(middles[lit]), tally(middles)
    is_glass = (inked > PROBES / 2) | (tally(whole_rim) > 2 * tally(broken_rim))
    is_glass[0] = False  # the outlines themselves
    if not (is_glass & (held > 0)).any():
        as_before = np.abs(glass - np.log(measured.memory.glass + 8)) < _UNLIKE
        is_glass[1:] |= (2 * tally(middles[as_before]) > held)[1:]
    owners, apart = at(patches, middles), layout.apart
    is_clear = lit | is_glass[owners].all(1)
    for patch in np.flatnonzero(~is_glass[1:] & (held[1:] > 0)) + 1:
        within = ((owners == patch).mean(1) > 0.5) & ~lit
        under = at(cv2.dilate((patches == patch).astype(np.uint8), _GROWN), middles).mean(1) > 0.3
        inner, outer = np.flatnonzero(within), np.flatnonzero(is_clear & ~under)
        if len(inner) and len(outer):
            # Ink and print leave outlines too, but the glass is the same at both sides of those.
            distances = apart[np.ix_(inner, outer)]
            nearest = np.argsort(distances.min(1))[:_NEIGHBOURS]
            steps = glass[inner[nearest]] - glass[outer[distances[nearest].argmin(1)]]
            hidden |= under & (abs(np.median(steps)) > _UNLIKE)
    return hidden


@lru_cache(4)
def _neighbours(layout: Layout) -> Array:
    """For each segment, the nearest others, and one further off so that no group stands apart."""
    count = len(layout.segments)
    return np.asarray(np.argsort(layout.apart, 0)[[*range(min(count, _NEIGHBOURS + 1)), count // 8]])


@lru_cache(4)
def _small(layout: Layout) -> tuple[Array, Pose, Array]:
    scale = _SIDE / layout.side
    shade = cv2.resize(layout.shade, None, None, scale, scale, cv2.INTER_AREA)
    shade = np.maximum(0.2, cv2.copyMakeBorder(shade, *(_SPARE,) * 4, cv2.BORDER_REPLICATE))
    width = 2 * int(np.percentile(layout.widths, 90) * scale / 2 + 1) + 1
    return shade, scaling(1, -_SPARE, -_SPARE) @ scaling(scale), np.ones((width, width), np.uint8)
