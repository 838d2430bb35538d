"""Sets a face before the virtual camera."""

import cv2
import numpy as np

from segbench.camera.arrays import Array
from segbench.camera.raster import Crop, Raster
from segbench.observe.lcd.face import Face
from segbench.support.errors import InputError
from segbench_fixtures.virtual.scene.glass import Artwork
from segbench_fixtures.virtual.scene.scene import Scene
from segbench_fixtures.virtual.scene.troubles import Troubles

_FINER = 1.25  # the artwork's pixels to each of a frame's
_AROUND = 1.25  # how much more is drawn than a camera would see from straight on
_TABLE = (75, 92, 113)
_LAST: dict[object, tuple[Artwork, tuple[int, int]]] = {}


def scene_of(face: Face, size: tuple[int, int], troubles: Troubles, seed: int = 0) -> Scene:
    """The camera is turned on its side if that suits the glass, so `scene.size` may be `size` reversed."""
    key = face.panel, face.path and face.path.read_bytes(), size, troubles.fill
    if key not in _LAST:  # a lot films one face again and again, and drawing it takes seconds
        _LAST.clear()
        _LAST[key] = _artwork(face, size, troubles.fill)
    return Scene(*_LAST[key], troubles, seed)


def _artwork(face: Face, size: tuple[int, int], fill: float) -> tuple[Artwork, tuple[int, int]]:
    raster = Raster(face)
    cover = raster.cover(raster.whole)
    x, y, width, height = cv2.boundingRect(cover)
    if not width:
        raise InputError("this face has no segments to film", face.path)
    if (width < height) != (size[0] < size[1]):
        size = size[1], size[0]
    scale = _FINER * fill * min(size[0] / width, size[1] / height)
    glass = Crop(x - 1, y - 1, width + 2, height + 2, scale)
    left, top = (
        round(max(side * _FINER * _AROUND - own, own / 5) / 2)
        for side, own in zip(size, glass.size, strict=True)
    )
    across, down = left / scale, top / scale
    around = Crop(glass.x - across, glass.y - down, glass.width + 2 * across, glass.height + 2 * down, scale)
    bare, lit = (raster.image(raster.whole, segments)[cover > 127] for segments in ((), raster.segments))
    is_negative = bool(lit.sum() > bare.sum())
    shapes = [
        (each.segment, each.x + left, each.y + top, each.ink) for each in raster.shapes(glass, is_negative)
    ]
    if not shapes:
        raise InputError("this face's segments are too small to film at that size", face.path)
    return Artwork(_on_a_table(raster.image(around)), shapes, is_negative), size


def _on_a_table(image: Array) -> Array:
    """In place of the white page round the unit."""
    page = np.pad(cv2.cvtColor(image, cv2.COLOR_BGR2GRAY) > 251, 1, constant_values=True).astype(np.uint8)
    patches = cv2.connectedComponents(page, connectivity=4)[1]
    table = cv2.dilate((patches == patches[0, 0]).astype(np.uint8), np.ones((3, 3), np.uint8))[1:-1, 1:-1] > 0
    grain = np.random.default_rng(0).normal(1, 0.08, (image.shape[0] // 6 + 1, image.shape[1] // 90 + 1))
    wood = cv2.resize((grain[..., None] * _TABLE).astype(np.uint8), image.shape[1::-1])
    return np.where(table[..., None], wood, image)
