"""One image from a camera, the right way up."""

from dataclasses import dataclass
from typing import NamedTuple, Self, cast

import av
import cv2
import numpy as np

from segbench.camera.arrays import Array

LONGEST_SIDE = 2560  # more only slows the reading
_PLANAR = ("yuv420p", "yuvj420p")
_TURNS = {1: cv2.ROTATE_90_COUNTERCLOCKWISE, 2: cv2.ROTATE_180, 3: cv2.ROTATE_90_CLOCKWISE}


@dataclass(frozen=True)
class Frame:
    """Kept as video is, since turning each frame into colours would take as long as reading it."""

    t: float
    grey: Array  # from 0 to 255
    blue: Array  # Cb and Cr, at half the size
    red: Array

    @classmethod
    def from_bgr(cls, t: float, image: Array) -> Self:
        if (scale := LONGEST_SIDE / max(image.shape)) < 1:
            image = cv2.resize(
                image, _size_at(image.shape[1], image.shape[0], scale), None, 0, 0, cv2.INTER_AREA
            )
        grey, red, blue = cv2.split(cv2.cvtColor(image, cv2.COLOR_BGR2YCrCb))
        half = _size_at(grey.shape[1], grey.shape[0], 0.5)
        return cls(t, grey, *(cv2.resize(each, half, None, 0, 0, cv2.INTER_AREA) for each in (blue, red)))

    @classmethod
    def from_video(cls, t: float, video: av.VideoFrame) -> Self:
        turn = _TURNS.get(round(video.rotation / 90) % 4)
        scale = min(1, LONGEST_SIDE / max(video.width, video.height))
        if scale < 1 or video.format.name not in _PLANAR:
            video = video.reformat(
                *_size_at(video.width, video.height, scale), "yuv420p", interpolation="AREA"
            )
        grey: Array
        grey, blue, red = (
            np.frombuffer(cast(bytes, plane), np.uint8).reshape(plane.height, -1)[:, : plane.width]
            for plane in video.planes
        )
        if video.color_range != av.video.reformatter.ColorRange.JPEG:
            grey = cv2.addWeighted(grey, 255 / 219, grey, 0, -16 * 255 / 219)
        return cls(t, *(each if turn is None else cv2.rotate(each, turn) for each in (grey, blue, red)))

    def bgr(self) -> Array:
        size = self.grey.shape[::-1]
        planes = [self.grey, cv2.resize(self.red, size), cv2.resize(self.blue, size)]
        return cv2.cvtColor(cv2.merge(planes), cv2.COLOR_YCrCb2BGR)

    def jpeg(self, longest_side: int = 1280) -> bytes:
        image = self.bgr()
        if (scale := longest_side / max(self.grey.shape)) < 1:
            size = _size_at(image.shape[1], image.shape[0], scale)
            image = cv2.resize(image, size, None, 0, 0, cv2.INTER_AREA)
        return cv2.imencode(".jpg", image, (cv2.IMWRITE_JPEG_QUALITY, 85))[1].tobytes()


class Shot(NamedTuple):
    """A film's frame as it was decoded. Most are never looked at."""

    t: float
    video: av.VideoFrame

    def frame(self) -> Frame:
        return Frame.from_video(self.t, self.video)


def _size_at(width: int, height: int, scale: float) -> tuple[int, int]:
    return max(1, round(width * scale)), max(1, round(height * scale))
