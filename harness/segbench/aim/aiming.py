"""What the user has dragged where, and how the picture reads with that."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from tempfile import TemporaryDirectory

import cv2
import numpy as np

from segbench.aim.backdrop import backdrop_of
from segbench.aim.parts import Shifts, corners_of, moved, outlines_of, parts_of
from segbench.aim.redrawing import Redrawing
from segbench.aim.saving import Destination
from segbench.aim.sources import Source
from segbench.camera.arrays import Array, Pose, pose_between, projected
from segbench.camera.frames import Frame
from segbench.camera.layout import Layout, layout_of
from segbench.camera.reader import GlassReader
from segbench.camera.reading import Reading
from segbench.camera.sight import scale_of
from segbench.device.device import Device, load_device
from segbench.support.errors import InputError
from segbench.support.files import write_file

_FIRST_BOX = 0.6  # of the frame
_FURTHEST = 0.5  # that a part can be moved, as a share of the glass
_MAX_UNDONE = 1000
_NO_FIT = "the outlines lie on no lit segments; move the corners, or choose a picture with more lit"


@dataclass(frozen=True)
class _Changes:
    shifts: Shifts = field(default_factory=dict)
    corners: Array | None = None  # in `frame`
    frame: Frame | None = None


class Aiming:
    """`frame`, `reading`, `pose` and `corners` are what the page shows."""

    def __init__(self, device: Device, source: Source, destination: Destination) -> None:
        self.source, self.destination = source, destination
        self._begin(device)

    @property
    def has_changes(self) -> bool:
        return bool(self._changes.shifts) or self._changes.corners is not None

    @property
    def can_undo(self) -> bool:
        return bool(self._earlier)

    @property
    def stroke(self) -> float:
        """Its width in the frame's pixels."""
        return self._layout.stroke * scale_of(
            self._layout, self.pose @ np.linalg.inv(self._layout.from_canvas)
        )

    def refresh(self) -> None:
        if self.source.frame is not self.frame:
            self._read(afresh=not self.source.is_live)

    def place(self, corners: Array) -> None:
        corners = np.asarray(corners, np.float32)
        if not cv2.isContourConvex(corners) or cv2.contourArea(corners, True) < 100:
            raise InputError("the corners cannot cross; keep them in clockwise order round the glass")
        self._change(replace(self._changes, corners=corners, frame=self.frame))

    def move(self, name: str, by: Array) -> None:
        """`by` is in the frame's pixels."""
        part = next((each for each in self.parts if each.name == name), None)
        if part is None:
            raise InputError("the face has no such part; load the page again")
        layout, shifts = self._layout, dict(self._changes.shifts)
        to_frame, centre = self.pose @ np.linalg.inv(layout.from_canvas), layout.centres[part.members].mean(0)
        step = projected(np.linalg.inv(to_frame), projected(to_frame, centre) + by) - centre
        for segment in map(int, layout.segments[part.members]):
            x, y = np.nan_to_num(step) + shifts.pop(segment, (0, 0))
            if max(abs(x), abs(y)) > _FURTHEST * self._drawn.side:
                raise InputError("that is too far from where the face has it; place the corners first")
            if round(x) or round(y):
                shifts[segment] = round(x), round(y)
        self._change(replace(self._changes, shifts=shifts))

    def undo(self) -> None:
        if self._earlier:
            self._apply(self._earlier.pop())

    def reset(self) -> None:
        if self.has_changes:
            self._change(_Changes())

    def save(self) -> str:
        """Returns what to tell the user."""
        if not self.has_changes:
            raise InputError("nothing has been changed")
        changes, redrawing = self._changes, Redrawing(self.device.face)
        scale = self._drawn.from_canvas[0, 0]
        redrawing.move({segment: np.array(by) / scale for segment, by in changes.shifts.items()})
        if changes.frame:
            frame = self.frame if self.source.is_live else changes.frame
            self._reader.place(self._placed(), is_certain=True)
            reading = self._reader.read_still(frame)
            if not reading.lit.any():
                raise InputError(_NO_FIT)
            backdrop = backdrop_of(self._layout, frame, reading)
            redrawing.set_backdrop(backdrop)
            if backdrop.is_negative != self._layout.is_negative:
                redrawing.set_ink(backdrop.is_negative)
        self._check(text := redrawing.text())
        path, news = self.destination.write(self.device, text)
        self._begin(load_device(path))
        return news

    def _begin(self, device: Device) -> None:
        self.device, self._drawn = device, layout_of(device.face)
        self.parts, self.glass_corners = parts_of(device, self._drawn), corners_of(self._drawn)
        self._earlier: list[_Changes] = []
        self._changes = _Changes()
        self._use(self._drawn)
        self._read(afresh=True)

    def _use(self, layout: Layout) -> None:
        self._layout, self.outlines = layout, outlines_of(layout)
        self._reader = GlassReader(self.device.face, layout)
        self.unseen = self._reader.unseen

    def _change(self, changes: _Changes) -> None:
        self._earlier = [*self._earlier[-_MAX_UNDONE:], self._changes]
        self._apply(changes)

    def _apply(self, changes: _Changes) -> None:
        before, self._changes = self._changes, changes
        if changes.shifts != before.shifts or self.source.is_live:
            self._use(moved(self._drawn, changes.shifts))
        self._read(afresh=True)

    def _placed(self) -> Pose:
        assert self._changes.corners is not None
        return pose_between(self.glass_corners, self._changes.corners)

    def _read(self, afresh: bool) -> None:
        self.frame = frame = self.source.frame
        changes, reader, is_live = self._changes, self._reader, self.source.is_live
        is_as_placed = changes.frame is not None and (is_live or changes.frame.t == frame.t)
        if changes.frame and (afresh or self.reading.pose is None):
            reader.place(self._placed(), is_certain=is_as_placed)
        reading = reader.read(frame) if is_live else reader.read_still(frame)
        self.reading: Reading = reading
        if reading.pose is not None:
            self.pose = reading.pose
        else:
            self.pose = self._placed() if changes.frame else self._in_the_middle()
        # The outlines settle on the ink, but a corner stays where it was dropped.
        self.corners = projected(self._placed() if is_as_placed else self.pose, self.glass_corners)

    def _in_the_middle(self) -> Pose:
        corners, size = self.glass_corners, np.array(self.frame.grey.shape[::-1])
        scale = _FIRST_BOX * (size / np.ptp(corners, axis=0)).min()
        return pose_between(corners, size / 2 + (corners - corners.mean(0)) * scale)

    def _check(self, text: str) -> None:
        """Draws the new face before any file is touched, since some SVG cannot be moved by a transform."""
        with TemporaryDirectory() as folder:
            write_file(path := Path(folder, "face.svg"), text)
            try:
                drawn = _places(layout_of(replace(self.device.face, path=path)))
            except InputError as error:
                raise InputError(f"nothing was saved, since the new face is faulty: {error.cause}") from None
        wanted = _places(self._layout)
        slack = max(0.004, 0.5 * self._layout.stroke / self._layout.side)
        for segment, place in wanted.items():
            if segment in self._changes.shifts and np.abs(drawn.get(segment, np.inf) - place).max() > slack:
                name = self.device.face.panel.name(segment)
                raise InputError(f"nothing was saved, since a transform does not move {name}; edit the SVG")


def _places(layout: Layout) -> Mapping[int, Array]:
    """Of each segment, as a share of the glass."""
    places = (layout.centres - layout.corners[0]) / layout.side
    return dict(zip(map(int, layout.segments), places, strict=True))
