"""Follows the case from frame to frame, so that the glass is not lost when it is blank or moves fast."""

import cv2
import numpy as np

from segbench.camera.arrays import Array, Pose, projected
from segbench.camera.layout import Layout
from segbench.camera.sight import Pyramid, halved

_LONGEST_SIDE = 400
_MAX_CORNERS, _ENOUGH_CORNERS, _MIN_CORNERS = 32, 10, 4
_MARGIN = 0.3  # of the segments' longer side; the table beyond may not move with the unit
_UNTIL = (cv2.TERM_CRITERIA_EPS | cv2.TERM_CRITERIA_COUNT, 12, 0.02)
_MAX_MISMATCH = 0.8  # of a corner's own contrast


class Follower:
    """Corners are followed from one key frame for as long as they last, so that small errors do not add up."""

    def __init__(self, layout: Layout, pyramid: Pyramid, pose: Pose) -> None:
        self._layout = layout
        self._level = max(0, int(np.ceil(np.log2(max(pyramid[0].shape) / _LONGEST_SIDE))))
        self._key = self._detail(pyramid)
        self._corners = self._last = self._corners_near(pose)
        self._speed = np.zeros(2, np.float32)
        strength = cv2.blur(cv2.absdiff(self._key, np.full_like(self._key, 128)), (11, 11))
        self._strength = strength[tuple(self._corners.astype(int).T[::-1])]
        self.is_stale = False

    def motion(self, pyramid: Pyramid) -> Pose | None:
        """From the last frame to this one, or None if the case is no longer to be seen."""
        self.is_stale = True
        image = self._detail(pyramid)
        if len(self._corners) < _MIN_CORNERS or image.shape != self._key.shape:
            return None
        expected = self._last + self._speed
        now, found, mismatch = cv2.calcOpticalFlowPyrLK(
            self._key,
            image,
            self._corners,
            expected,
            None,
            None,
            (11, 11),
            2,
            _UNTIL,
            cv2.OPTFLOW_USE_INITIAL_FLOW,
        )
        found = (found.ravel() > 0) & (mismatch.ravel() < _MAX_MISMATCH * self._strength + 1)
        if found.sum() < _MIN_CORNERS:
            return None
        estimate = cv2.estimateAffine2D if found.sum() >= _ENOUGH_CORNERS else cv2.estimateAffinePartial2D
        flat, agree = estimate(self._last[found], now[found], ransacReprojThreshold=0.7, maxIters=60)
        if flat is None or agree.sum() < max(_MIN_CORNERS, len(now) / 4):
            return None
        change = np.vstack([flat, [0, 0, 1]])
        found[found] = agree.ravel() > 0
        now = np.where(found[:, None], now, projected(change, self._last))
        self._speed, self._last = (now - self._last).mean(0) / 2, now
        self.is_stale = found.mean() < 0.7
        return halved(-self._level) @ change @ halved(self._level)

    def _detail(self, pyramid: Pyramid) -> Array:
        """Less the lighting, which changes."""
        image = pyramid[self._level]
        return cv2.addWeighted(image, 1, cv2.blur(image, (9, 9)), -1, 128)

    def _corners_near(self, pose: Pose) -> Array:
        """On the case if it has enough, since segments come and go."""
        layout, to_small = self._layout, halved(self._level) @ pose
        outwards = np.sign(layout.corners - layout.corners.mean(0)) * layout.side
        near, glass = (
            projected(to_small, layout.corners + outwards * margin).round().astype(np.int32)
            for margin in (_MARGIN, 0)
        )
        masks = [cv2.fillConvexPoly(np.zeros_like(self._key), near, (1,)) for _ in range(2)]
        cv2.fillConvexPoly(masks[0], glass, (0,))
        for mask in masks:
            corners = cv2.goodFeaturesToTrack(self._key, _MAX_CORNERS, 0.04, 7, mask=mask, blockSize=5)
            if corners is not None and len(corners) >= _ENOUGH_CORNERS:
                break
        return np.zeros((0, 2), np.float32) if corners is None else corners.reshape(-1, 2)
