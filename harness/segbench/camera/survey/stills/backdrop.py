"""A picture of a glass with nothing lit, and of the case round it, made from its photographs."""

from collections.abc import Sequence

import cv2
import numpy as np

from segbench.camera.arrays import Array, Pose, projected
from segbench.camera.survey.stills.aligning import Aligned
from segbench.camera.survey.stills.view import View, painted_out, rectangle, shifting, warped

_SURROUND = 0.75  # of the window's shorter side
_MAX_BLENDED = 9
_FAINTEST_PRINT = 0.36  # contrast
_DIMMEST = 90  # a glass on which the face's dark segments still show


def backdrop_of(
    view: View, photographs: Sequence[Aligned], likeness: Array, segments: Array
) -> tuple[Array, Array]:
    """The image, and where the view's top left pixel is in it. `segments` is their mask in the view."""
    reach = round(_SURROUND * min(view.width, view.height))
    boxes = [_shown(view, each, reach) for each in photographs]
    areas = np.array([np.ptp(box, axis=0).prod() for box in boxes])
    best = int(np.argmax(likeness * np.sqrt(areas)))
    (start, end), chosen = boxes[best], photographs[best]
    image = warped(chosen.still.frame.bgr(), chosen.window @ shifting(start), tuple(map(int, end - start)))
    blended = [photographs[at] for at in np.argsort(-likeness)[:_MAX_BLENDED]]
    glass, inside = _blank_glass(view, blended, segments), view.inside()
    rows, columns = np.nonzero(inside)
    image[rows - start[1], columns - start[0]] = glass[inside]
    return image, -start


def _shown(view: View, photograph: Aligned, reach: int) -> Array:
    """The corners of as much of the surround as the photograph has."""
    whole = rectangle(*photograph.still.frame.grey.shape[::-1])
    box, steps = view.corners[::2].round().astype(int) + np.array([[0], [1]]), 10
    for _ in range(steps):
        for side in np.eye(4, dtype=int).reshape(4, 2, 2) * [[-1], [1]]:
            (left, top), (right, bottom) = wider = box + side * (reach // steps)
            middle = np.abs(side).sum(axis=1) @ wider * np.abs(side).sum(axis=0)
            middle = middle + (1 - np.abs(side).sum(axis=0)) * ((left + right) / 2, (top + bottom) / 2)
            if _is_in(whole, photograph.window, middle):
                box = wider
    return np.asarray(box)


def _is_in(whole: Array, pose: Pose, point: Array) -> bool:
    seen = projected(pose, point)
    return bool((seen >= whole[0]).all() and (seen <= whole[2]).all())


def _blank_glass(view: View, photographs: Sequence[Aligned], segments: Array) -> Array:
    """The median has the print but no reflection. The segments are painted out with the glass round them."""
    inside, layers = view.inside(), []
    for each in photographs:
        layer = warped(each.still.frame.bgr(), each.pose, view.size).astype(np.float32)
        seen = view.inside(0.01, np.linalg.inv(each.pose) @ each.window)
        layers.append(painted_out(layer, seen & ~segments))
    levels = np.array([np.median(layer[inside]) + 1 for layer in layers])
    level = np.median(levels) if view.is_negative else max(np.median(levels), _DIMMEST)
    alike = np.array([layer * np.float32(level / own) for layer, own in zip(layers, levels, strict=True)])
    return np.asarray(np.clip(_evened(view, alike), 0, 255), np.uint8)


def _evened(view: View, layers: Array) -> Array:
    """One colour, but for what is printed. The reader would take any blotch that is left for print."""
    median = np.median(layers, axis=0)
    plain, side = np.median(median[view.inside(0.05)], axis=0), round(0.2 * min(view.width, view.height))
    kind = cv2.MORPH_OPEN if view.is_negative else cv2.MORPH_CLOSE
    soft = cv2.GaussianBlur(median, (0, 0), 1.5)
    ground = cv2.morphologyEx(soft, kind, np.ones((side, side), np.uint8))
    depth = np.abs(soft - ground).mean(axis=2) / (ground.mean(axis=2) + 50 * view.is_negative + 1)
    is_print = np.clip(cv2.dilate(depth, np.ones((3, 3), np.uint8)) / _FAINTEST_PRINT * 3 - 2, 0, 1)
    # A broad patch, such as a band of colour, has to be the same in every photograph.
    spread = cv2.blur(np.abs(layers - median).mean(axis=(0, 3)), (side, side))
    is_patch = np.clip(np.abs(soft - plain).max(axis=2) / (3 * spread + 0.1 * plain.mean()) - 1, 0, 1)
    return np.asarray(plain + (median - plain) * np.maximum(is_print, is_patch)[..., None])
