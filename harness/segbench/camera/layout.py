"""All that the reader takes from a face: where each segment lies, and what lies round it."""

import hashlib
import io
import zipfile
from contextlib import suppress
from dataclasses import dataclass, fields
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from segbench.camera.arrays import Array, Pose, projected
from segbench.camera.features import features_of
from segbench.camera.frames import Frame
from segbench.camera.raster import Crop, Raster, Shape
from segbench.camera.windows import windows_in
from segbench.observe.lcd.artwork import MAX_FACE_BYTES
from segbench.observe.lcd.face import Face
from segbench.support.errors import InputError
from segbench.support.files import read_bytes, write_file
from segbench_common.cache import cache_folder

_SIDE = 1000  # pixels that the segments span
_MARGIN, _SURROUNDINGS = 0.05, 0.6  # of that
_VIEW_SIDE = 900
_MAX_WINDOWS = 2
_STROKES_A_GAP = 1.5


@dataclass(frozen=True, eq=False)
class Layout:
    """Positions are in pixels of `backdrop`. Ink is dark, so a negative glass has its greys inverted."""

    from_canvas: Pose
    backdrop: Array  # BGR
    is_negative: Array
    segments: Array
    boxes: Array  # x, y, width and height of each
    inks: Array  # their pixels, end to end
    windows: Array  # the corners of each outline round them all, innermost first
    view: Array  # the surroundings too, small and grey
    to_view: Pose
    feature_points: Array
    feature_descriptors: Array

    @cached_property
    def shapes(self) -> list[Shape]:
        inks = np.split(self.inks, np.cumsum(self.boxes[:-1, 2] * self.boxes[:-1, 3]))
        return [
            Shape(int(segment), int(x), int(y), ink.reshape(height, width))
            for segment, (x, y, width, height), ink in zip(self.segments, self.boxes, inks, strict=True)
        ]

    @cached_property
    def cover(self) -> Array:
        """The ink of all the segments, from 0 to 1."""
        cover = np.zeros(self.backdrop.shape[:2], np.uint8)
        for shape in self.shapes:
            cover[shape.place] = np.maximum(cover[shape.place], shape.ink)
        return cover.astype(np.float32) / 255

    @cached_property
    def widths(self) -> Array:
        """Of each segment's strokes."""
        return np.array([_stroke_width(shape.ink) for shape in self.shapes], np.float32)

    @cached_property
    def stroke(self) -> float:
        """The width of the thinner strokes."""
        return float(np.percentile(self.widths, 15))

    @cached_property
    def finest(self) -> float:
        """A stroke's width, or less where segments are parted only by fine gaps, as in a matrix of dots."""
        bare = cv2.distanceTransform((self.cover < 0.5).astype(np.uint8), cv2.DIST_L2, 3)
        room = round(self.stroke / 2) + 2
        gaps = [
            2 * bare[max(0, y - room) : y + height + room, max(0, x - room) : x + width + room].max()
            for x, y, width, height in self.boxes
        ]
        return min(self.stroke, _STROKES_A_GAP * float(np.percentile(gaps, 15)))

    @cached_property
    def areas(self) -> Array:
        return np.array([shape.ink.sum() / 255 for shape in self.shapes], np.float32)

    @cached_property
    def is_a_stroke(self) -> Array:
        """Whether each is one solid piece, unlike a legend or a frame."""
        hulls = [cv2.convexHull(cv2.findNonZero((each.ink > 127).view(np.uint8))) for each in self.shapes]
        return np.asarray(self.areas > 0.75 * np.array([cv2.contourArea(each) for each in hulls]))

    @cached_property
    def centres(self) -> Array:
        return np.asarray(self.boxes[:, :2] + self.boxes[:, 2:] / 2, np.float32)

    @cached_property
    def apart(self) -> Array:
        """The distance between each two segments."""
        return np.asarray(np.hypot(*(each[:, None] - each for each in self.centres.T)))

    @cached_property
    def corners(self) -> Array:
        """Of the box round the segments, clockwise from the top left."""
        (left, top), (right, bottom) = (
            self.boxes[:, :2].min(0),
            (self.boxes[:, :2] + self.boxes[:, 2:]).max(0),
        )
        return np.array([[left, top], [right, top], [right, bottom], [left, bottom]], np.float32)

    @cached_property
    def side(self) -> float:
        return float(np.ptp(self.corners, axis=0).max())

    @cached_property
    def shade(self) -> Array:
        """How light the backdrop is, as a share of the glass: under 1 where something is printed."""
        grey = cv2.cvtColor(self.backdrop, cv2.COLOR_BGR2GRAY)
        grey = (255 - grey if self.is_negative else grey).astype(np.float32) + 1
        return np.asarray(grey / np.median(grey[self.cover > 0.5]), np.float32)


def layout_of(face: Face) -> Layout:
    """It takes some seconds to draw, so it is kept in the cache folder."""
    if face.path is None:
        raise InputError(
            "this device has no face, so a camera cannot find its segments; run `segbench learn`"
        )
    ids = repr((face.panel, sorted((face.segment_of_id or {}).items()), cv2.__version__)).encode()
    digest = hashlib.sha256(read_bytes(face.path, MAX_FACE_BYTES) + ids + _drawing_code()).hexdigest()
    if digest not in _kept:
        if len(_kept) >= _MAX_KEPT:
            del _kept[next(iter(_kept))]
        _kept[digest] = _cached(face, cache_folder() / f"face-{digest[:32]}.npz")
    return _kept[digest]


_MAX_KEPT = 4
_kept: dict[str, Layout] = {}


@lru_cache(1)
def _drawing_code() -> bytes:
    names = ("layout", "raster", "features", "windows")
    return b"".join(Path(__file__).with_name(f"{name}.py").read_bytes() for name in names)


def _cached(face: Face, file: Path) -> Layout:
    with suppress(OSError, ValueError, TypeError, EOFError, zipfile.BadZipFile), np.load(file) as arrays:
        return Layout(**arrays)
    layout, packed = _drawn(face), io.BytesIO()
    members: dict[str, Any] = {each.name: getattr(layout, each.name) for each in fields(layout)}
    np.savez(packed, **members)
    with suppress(OSError, InputError):  # a read-only home must not stop a run
        file.parent.mkdir(parents=True, exist_ok=True)
        write_file(file, packed.getvalue())
    return layout


def _drawn(face: Face) -> Layout:
    raster = Raster(face)
    x, y, width, height = cv2.boundingRect(raster.cover(raster.whole))
    if not width:
        raise InputError("this face draws no segment, so a camera has nothing to read", face.path)
    side, whole = max(width, height), raster.whole
    margin = _MARGIN * side
    crop = Crop(x - margin, y - margin, width + 2 * margin, height + 2 * margin, _SIDE / side)
    margin = _SURROUNDINGS * side
    left, top = max(0, x - margin), max(0, y - margin)
    size = min(whole.width, x + width + margin) - left, min(whole.height, y + height + margin) - top
    wide = Crop(left, top, *size, _VIEW_SIDE / max(size))
    from_view = crop.from_canvas @ np.linalg.inv(wide.from_canvas)

    views = [raster.image(wide), raster.image(wide, raster.segments)]
    dark, lit = (cv2.cvtColor(each, cv2.COLOR_BGR2GRAY) for each in views)
    is_negative = bool(lit.mean() > dark.mean())
    shapes = [each._replace(ink=_full(each.ink)) for each in raster.shapes(crop, is_negative)]
    if not shapes:
        raise InputError("this face's segments cannot be told from one another", face.path)
    features = [features_of(255 - each if is_negative else each) for each in (dark, lit)]
    box = projected(wide.from_canvas, np.array([[x + 1, y + 1], [x + width - 2, y + height - 2]]))
    return Layout(
        crop.from_canvas,
        cv2.warpPerspective(views[0], from_view, crop.size, borderMode=cv2.BORDER_REPLICATE),
        np.array(is_negative),
        np.array([each.segment for each in shapes]),
        np.array([(each.x, each.y, *each.ink.shape[::-1]) for each in shapes]),
        np.concatenate([each.ink.ravel() for each in shapes]),
        projected(from_view, _windows_round(views[0], box)),
        dark,
        np.linalg.inv(from_view),
        projected(from_view, np.concatenate([points for points, _ in features])),
        np.concatenate([descriptors for _, descriptors in features]),
    )


def _full(ink: Array) -> Array:
    """However grey a face draws a segment, a real one is as dark as the others."""
    return cv2.convertScaleAbs(ink, alpha=255 / max(1, int(ink.max())))


def _windows_round(view: Array, box: Array) -> Array:
    found = windows_in(Frame.from_bgr(0, view), box)
    return np.array(sorted(found, key=cv2.contourArea)[:_MAX_WINDOWS], np.float32).reshape(-1, 4, 2)


def _stroke_width(ink: Array) -> float:
    solid = cv2.copyMakeBorder((ink > 127).astype(np.uint8), 1, 1, 1, 1, cv2.BORDER_CONSTANT)
    depth = cv2.distanceTransform(solid, cv2.DIST_L2, cv2.DIST_MASK_PRECISE)
    spine = depth[(depth > 0) & (depth >= cv2.dilate(depth, np.ones((3, 3), np.uint8)))]
    return 2 * float(np.median(spine)) - 0.5
