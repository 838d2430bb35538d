"""A straight view of a glass, which all its photographs are brought into, and the ink that shows there."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from segbench.camera.arrays import Array, Pose, magnification, projected, scaling

_AREA = 200_000  # of the window, in pixels
_PARALLAX = 0.14  # how far the glass may shift behind its window, as a share of the window's shorter side


@dataclass(frozen=True)
class View:
    """The window is an upright rectangle, with a margin. Poses here lead from the view to a photograph."""

    width: int
    height: int
    is_negative: bool = False

    @classmethod
    def shaped(cls, aspect: float) -> "View":
        return cls(round((_AREA * aspect) ** 0.5), round((_AREA / aspect) ** 0.5))

    @property
    def margin(self) -> int:
        return round(_PARALLAX * min(self.width, self.height))

    @property
    def size(self) -> tuple[int, int]:
        return self.width + 2 * self.margin, self.height + 2 * self.margin

    @property
    def corners(self) -> Array:
        return rectangle(self.width, self.height) + self.margin

    def inside(self, inset: float = 0, moved: Pose | None = None) -> Array:
        """The window's pixels, less a share of its shorter side all round."""
        by = inset * min(self.width, self.height)
        corners = rectangle(self.width - 2 * by, self.height - 2 * by) + self.margin + by
        mask = np.zeros(self.size[::-1], np.uint8)
        corners = corners if moved is None else projected(moved, corners)
        return cv2.fillConvexPoly(mask, corners.round().astype(np.int32), (1,)) > 0

    def tone(self, grey: Array, pose: Pose) -> Array:
        """Higher where there is ink. A dark stroke stands out by as much in the shade as in the light."""
        image = cv2.GaussianBlur(warped(grey, pose, self.size).astype(np.float32), (0, 0), 1)
        return np.asarray(np.sqrt(image + 30) / 5 if self.is_negative else -np.log(image + 8), np.float32)

    def glass_tone(self, grey: Array, pose: Pose, window: Pose) -> Array:
        """With more glass in place of the case, against which a dark stroke by the edge would stand out."""
        return painted_out(self.tone(grey, pose), self.inside(0.015, np.linalg.inv(pose) @ window))

    def ink(self, tone: Array, widest: float | None = None) -> Array:
        """The tone with the lighting taken out: what stands out, and is not wider than so many pixels."""
        side = round(widest or 0.11 * min(self.width, self.height)) | 1
        return cv2.morphologyEx(tone, cv2.MORPH_TOPHAT, np.ones((side, side), np.uint8))

    def strength(self, ink: Array) -> float:
        """About that of a lit stroke, before it is known where any is."""
        return max(float(np.percentile(ink[self.inside(0.06)][::3], 99)), 0.06)

    def looks_negative(self, greys: Sequence[Array], poses: Sequence[Pose]) -> bool:
        """Ink covers less of a glass than its ground does."""
        votes, inside = 0.0, self.inside(0.1)[::3, ::3]
        for grey, pose in zip(greys, poses, strict=True):
            image = np.ascontiguousarray(warped(grey, pose, self.size)[::3, ::3])
            detail = (image.astype(np.float32) - cv2.medianBlur(image, 25))[inside]
            votes += float((detail**3).mean() / (np.abs(detail**3).mean() + 1))
        return votes > 0

    def congealed(self, greys: Sequence[Array], poses: Sequence[Pose]) -> list[Pose]:
        """Shifted so that the ink of each photograph lies on that of the others."""
        scale, inside = 0.5, self.inside(0.04)
        inks = []
        for grey, pose in zip(greys, poses, strict=True):
            ink = self.ink(self.tone(grey, pose))
            ink = np.minimum(ink / self.strength(ink), 1) * inside
            ink = cv2.resize(ink, None, None, scale, scale, cv2.INTER_AREA)
            inks.append(ink - cv2.GaussianBlur(ink, (0, 0), 6))
        shifts, moved = np.zeros((len(inks), 2)), list(inks)
        for _ in range(3 if len(inks) > 1 else 0):
            for at, ink in enumerate(inks):
                others = np.sum(moved, axis=0) - moved[at]
                shifts[at] = best_shift(ink, others, (round(self.margin * scale),) * 2)[0]
                moved[at] = warped(ink, shifting(shifts[at]), ink.shape[::-1])
        shifts -= np.median(shifts, axis=0)
        return [pose @ shifting(shift / scale) for pose, shift in zip(poses, shifts, strict=True)]


def rectangle(width: float, height: float) -> Array:
    return np.array([[0, 0], [width, 0], [width, height], [0, height]], np.float32) - 0.5


def shifting(shift: Array) -> Pose:
    return scaling(1, -shift[0], -shift[1])


def warped(image: Array, pose: Pose, size: tuple[int, ...]) -> Array:
    """`pose` leads from the result to the image."""
    shrink = float(magnification(pose, np.array([size], np.float32) / 2)[0])
    if shrink > 2:
        scale = max(1.4 / shrink, 2 / min(image.shape[:2]))
        image, pose = cv2.resize(image, None, None, scale, scale, cv2.INTER_AREA), scaling(scale) @ pose
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return cv2.warpPerspective(image, pose, size, None, flags, cv2.BORDER_REPLICATE)


def painted_out(image: Array, kept: Array) -> Array:
    """What is not kept takes the colour of the nearest that is."""
    kept = kept if image.ndim == 2 else kept[..., None]
    weights = np.broadcast_to(kept, image.shape).astype(np.float32)
    small = (cv2.resize(each, None, None, 0.25, 0.25, cv2.INTER_AREA) for each in (image * weights, weights))
    sums, counts = (sum(cv2.blur(each, (side, side)) / side**1.5 for side in (5, 15, 75)) for each in small)
    return np.where(kept, image, cv2.resize(np.asarray(sums / np.maximum(counts, 1e-9)), image.shape[1::-1]))


def best_shift(image: Array, pattern: Array, reach: tuple[int, int]) -> tuple[Array, float]:
    """Where in the image the pattern lies, and how well. A far place has to be clearly better."""
    x, y = reach
    padded = cv2.copyMakeBorder(image, y, y, x, x, cv2.BORDER_CONSTANT)
    match = cv2.matchTemplate(padded, pattern, cv2.TM_CCORR)
    rows, columns = np.ogrid[-y : y + 1, -x : x + 1]
    match = (match + 1e-6) * (1 - 0.25 * np.hypot(rows, columns) / max(x, y, 1))
    _, best, _, place = cv2.minMaxLoc(match)
    return np.array(place, float) - reach, best
