"""Points that can be known again from another angle, and the poses that they suggest."""

import cv2
import numpy as np

from segbench.camera.arrays import Array, Pose, projected, scaling

_MAX_FEATURES, _LONGEST_SIDE = 1500, 1000
_MIN_MATCHES, _MIN_FOR_PERSPECTIVE = 5, 10
_DISTINCT = 0.8  # a match is this much nearer than any at another place


def features_of(grey: Array) -> tuple[Array, Array]:
    """Their places and their descriptors."""
    scale = min(1, _LONGEST_SIDE / max(grey.shape))
    small = cv2.resize(grey, None, None, scale, scale, cv2.INTER_AREA)
    points, descriptors = cv2.SIFT.create(_MAX_FEATURES, contrastThreshold=0.03).detectAndCompute(small, None)
    if not points:
        return np.zeros((0, 2), np.float32), np.zeros((0, 128), np.uint8)
    places = np.array([point.pt for point in points])
    return projected(np.linalg.inv(scaling(scale)), places), descriptors.astype(np.uint8)


def matched_poses(points: Array, descriptors: Array, grey: Array) -> list[Pose]:
    """From those points to the image."""
    seen, seen_descriptors = features_of(grey)
    if min(len(seen), len(points)) < _MIN_MATCHES:
        return []
    matches = cv2.BFMatcher().knnMatch(seen_descriptors.astype(np.float32), descriptors.astype(np.float32), 3)
    pairs = {}
    for best, *others in matches:
        # The face is described both lit and dark, so the runner-up may be the same point.
        rivals = [each for each in others if np.abs(points[each.trainIdx] - points[best.trainIdx]).max() > 4]
        if all(best.distance < _DISTINCT * each.distance for each in rivals):
            pairs[tuple(points[best.trainIdx])] = seen[best.queryIdx]
    if len(pairs) < _MIN_MATCHES:
        return []
    ours, theirs = np.array(list(pairs), np.float32), np.array(list(pairs.values()), np.float32)
    slack, poses = max(grey.shape) / 300, []
    pose, agree = cv2.findHomography(ours, theirs, cv2.USAC_MAGSAC, slack)
    if pose is not None and agree.sum() >= _MIN_FOR_PERSPECTIVE:
        poses.append(pose)
    flat, agree = cv2.estimateAffinePartial2D(ours, theirs, ransacReprojThreshold=3 * slack)
    if flat is not None and agree.sum() >= _MIN_MATCHES:
        poses.append(np.vstack([flat, [0, 0, 1]]))
    return poses
