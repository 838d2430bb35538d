"""A frame as the probes see it: ink is dark, and a stroke is a few pixels wide however large the frame."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from segbench.camera.arrays import Array, Pose, magnification, projected, sampled
from segbench.camera.frames import Frame
from segbench.camera.layout import Layout
from segbench.camera.probes import Probes, probes_for

_WIDEST_STROKE = 8.5  # pixels; a wider one is looked at in a smaller picture, which has less noise
_MAX_HALVINGS = 5


class Pyramid:
    """A frame at each half of its size."""

    def __init__(self, frame: Frame, is_negative: bool) -> None:
        self.frame, self.is_negative = frame, is_negative
        self._levels = [cv2.bitwise_not(frame.grey) if is_negative else frame.grey]

    def __getitem__(self, level: int) -> Array:
        while len(self._levels) <= level:
            self._levels.append(cv2.pyrDown(self._levels[-1]))
        return self._levels[level]

    def warped(self, pose: Pose, size: tuple[int, int]) -> Array:
        """The image of that size whose pixels `pose` takes to the frame's."""
        scale = magnification(pose, np.array([size], np.float32) / 2)[0]
        level = int(np.clip(np.log2(max(1, scale * 1.3)), 0, _MAX_HALVINGS))
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        return cv2.warpPerspective(self[level], halved(level) @ pose, size, None, flags, cv2.BORDER_REPLICATE)


def halved(times: int) -> Pose:
    return np.diag([0.5**times, 0.5**times, 1])


@dataclass(frozen=True)
class Gauge:
    """The probes for a glass of one size in the frame, and the level of the pyramid that they suit."""

    probes: Probes
    level: int
    bend: tuple[float, ...] = (0, 0, 0)
    """How the lens bends the glass, which no pose can say: two bows and a bulge, as in `Probes.bends`."""

    @cached_property
    def bent(self) -> Array:
        """How far that moves each probe, in the layout's pixels."""
        return np.asarray(self.probes.bends @ np.array(self.bend, np.float32))

    @cached_property
    def points(self) -> Array:
        return np.asarray(self.probes.points + self.bent)

    @classmethod
    def at(cls, layout: Layout, pose: Pose) -> "Gauge":
        scale = scale_of(layout, pose)
        level = int(np.clip(np.ceil(np.log2(scale * layout.finest / _WIDEST_STROKE)), 0, _MAX_HALVINGS))
        return cls(probes_for(layout, 2**level / scale), level)

    def suits(self, pose: Pose) -> bool:
        return 0.72 < scale_of(self.probes.layout, pose) * self.probes.pixel / (1 << self.level) < 1.39

    def samples(self, pyramid: Pyramid, pose: Pose) -> tuple[Array, Array]:
        """The grey at every point, and whether each segment is in the frame."""
        image = pyramid[self.level]
        points = projected(halved(self.level) @ pose, self.points)
        greys = sampled(image, points, 0).astype(np.float32)
        size = np.array(image.shape[::-1]) - 1
        if (points.min() >= 0) and points[..., 0].max() <= size[0] and points[..., 1].max() <= size[1]:
            return greys, np.ones(greys.shape[1], bool)
        return greys, ((points >= 0) & (points <= size)).all((0, 3)).mean(1) > 0.8


def scale_of(layout: Layout, pose: Pose) -> float:
    """How many pixels of the frame one of the layout spans."""
    seen = cv2.contourArea(projected(pose, layout.corners))
    return max(1e-3, float(np.sqrt(seen / cv2.contourArea(layout.corners))))
