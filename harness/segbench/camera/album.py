"""Keeps a few of a live camera's frames, to show later what it saw."""

from bisect import bisect_right
from collections import deque
from typing import IO, NamedTuple

import cv2
import numpy as np

from segbench.camera.frames import Frame

_EVERY_SECONDS = 2.0
_MAX_BYTES = 1 << 30  # of the file, which is some hours of play; beyond this the oldest are overwritten
_QUALITY = (cv2.IMWRITE_JPEG_QUALITY, 80)


class _Kept(NamedTuple):
    since: float  # from when it stands for the glass
    t: float
    start: int  # how many bytes had been written before it
    sizes: list[int]  # of its planes, each as a JPEG


class Album:
    def __init__(self, file: IO[bytes]) -> None:
        """An early failure of a long run needs more frames kept than memory should hold."""
        self._file, self._kept, self._written = file, deque[_Kept](), 0

    def offer(self, frame: Frame, new_picture: float | None) -> None:
        """`new_picture` is the time of a picture that this frame has made sure of."""
        if new_picture is None and self._kept and frame.t - self._kept[-1].t < _EVERY_SECONDS:
            return
        since = frame.t if new_picture is None else new_picture
        while self._kept and self._kept[-1].since > since:
            self._kept.pop()
        planes = [cv2.imencode(".jpg", each, _QUALITY)[1] for each in (frame.grey, frame.blue, frame.red)]
        kept = _Kept(since, frame.t, self._written, list(map(len, planes)))
        self._written += sum(kept.sizes)
        while self._kept and self._written - self._kept[0].start > _MAX_BYTES:
            self._kept.popleft()
        try:
            self._file.seek(kept.start % _MAX_BYTES)
            is_whole = self._file.write(b"".join(each.tobytes() for each in planes)) == sum(kept.sizes)
        except OSError:  # a full disk must not end the run
            is_whole = False
        self._kept.append(kept if is_whole else kept._replace(sizes=[]))

    def at(self, t: float) -> Frame | None:
        if not (place := bisect_right(self._kept, t + 1e-5, key=lambda each: each.since)):
            return None
        kept = self._kept[place - 1]
        if not kept.sizes:
            return None
        self._file.seek(kept.start % _MAX_BYTES)
        planes = [np.frombuffer(self._file.read(size), np.uint8) for size in kept.sizes]
        grey, blue, red = (cv2.imdecode(each, cv2.IMREAD_GRAYSCALE) for each in planes)
        assert grey is not None and blue is not None and red is not None  # noqa: PT018
        return Frame(kept.t, grey, blue, red)
