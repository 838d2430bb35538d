"""Keeps a few of a live camera's frames, to show later what it saw."""

from bisect import bisect_right
from collections import deque
from typing import NamedTuple

import cv2

from segbench.camera.arrays import Array
from segbench.camera.frames import Frame

_EVERY_SECONDS = 2.0
_MAX_BYTES = 128 << 20  # beyond this the oldest are forgotten
_QUALITY = (cv2.IMWRITE_JPEG_QUALITY, 80)


class _Kept(NamedTuple):
    since: float  # from when it stands for the glass
    t: float
    planes: list[Array]  # each as a JPEG


class Album:
    def __init__(self) -> None:
        self._kept, self._bytes = deque[_Kept](), 0

    def offer(self, frame: Frame, new_picture: float | None) -> None:
        """`new_picture` is the time of a picture that this frame has made sure of."""
        if new_picture is None and self._kept and frame.t - self._kept[-1].t < _EVERY_SECONDS:
            return
        since = frame.t if new_picture is None else new_picture
        while self._kept and self._kept[-1].since > since:
            self._bytes -= sum(map(len, self._kept.pop().planes))
        planes = [cv2.imencode(".jpg", each, _QUALITY)[1] for each in (frame.grey, frame.blue, frame.red)]
        self._kept.append(_Kept(since, frame.t, planes))
        self._bytes += sum(map(len, planes))
        while self._bytes > _MAX_BYTES:
            self._bytes -= sum(map(len, self._kept.popleft().planes))

    def at(self, t: float) -> Frame | None:
        if not (place := bisect_right(self._kept, t + 1e-5, key=lambda each: each.since)):
            return None
        kept = self._kept[place - 1]
        grey, blue, red = (cv2.imdecode(each, cv2.IMREAD_GRAYSCALE) for each in kept.planes)
        assert grey is not None and blue is not None and red is not None  # noqa: PT018
        return Frame(kept.t, grey, blue, red)
