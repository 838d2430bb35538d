"""What the page is told. Places are in the frame's pixels."""

from base64 import b64encode

import numpy as np

from segbench.aim.aiming import Aiming
from segbench.aim.focus import is_blurred
from segbench.camera.arrays import Array, projected
from segbench.camera.pictures import picture_in

_LONGEST_SIDE = 2000
_BLURRED = "the picture is blurred; focus on the glass, and hold the camera still"
_NO_FIT = "the outlines do not fit the picture here; drag each corner onto that corner of the glass"


def view_of(aiming: Aiming, with_image: bool) -> dict[str, object]:
    source, frame, reading = aiming.source, aiming.frame, aiming.reading
    sure = int((reading.lit | reading.dark).sum())
    view = {
        "title": f"{aiming.device.name} in {source.name}",
        "isLive": source.is_live and not source.trouble,
        "canRestart": source.can_restart and not source.trouble,
        "duration": source.duration,
        "t": frame.t,
        "size": frame.grey.shape[::-1],
        "corners": _points(aiming.corners),
        "posed": _points(projected(aiming.pose, aiming.glass_corners)),
        "parts": [
            {"name": part.name, "segments": [_segment(aiming, place) for place in part.members]}
            for part in aiming.parts
        ],
        "isFound": reading.pose is not None,
        "counts": {
            "lit": int(reading.lit.sum()),
            "dark": int(reading.dark.sum()),
            "unsure": len(reading.lit) - sure,
        },
        "fields": _fields(aiming),
        "warnings": _warnings(aiming),
        "canUndo": aiming.can_undo,
        "hasChanges": aiming.has_changes,
        "destination": str(aiming.destination.path),
    }
    if with_image:
        view["image"] = f"data:image/jpeg;base64,{b64encode(frame.jpeg(_LONGEST_SIDE)).decode()}"
    return view


def _points(points: Array) -> object:
    return np.nan_to_num(points.astype(float) + 0.5).round(1).tolist()  # in SVG, a pixel's corner is whole


def _segment(aiming: Aiming, place: int) -> dict[str, object]:
    reading = aiming.reading
    return {
        "name": aiming.device.segment_name(int(reading.segments[place])),
        "state": "lit" if reading.lit[place] else "dark" if reading.dark[place] else "unsure",
        "confidence": round(100 * float(np.nan_to_num(reading.confidence[place]))),
        "rings": [_points(projected(aiming.pose, ring)) for ring in aiming.outlines[place]],
    }


def _fields(aiming: Aiming) -> list[tuple[str, str | None]]:
    """None for one that cannot be read."""
    reading, glass = aiming.reading, aiming.device.glass
    if glass is None:
        return []
    screen = glass.read(picture_in(glass.panel, reading.segments, reading.lit, reading.dark, aiming.unseen))
    grids = [
        (name, f"{grid.count} lit" if "?" not in str(grid) else None) for name, grid in screen.grids.items()
    ]
    lamps = " ".join(sorted(screen.lit)) if reading.pose is not None else None
    return [*screen.text.items(), *grids, *[("lamps", lamps)] * bool(glass.lamps)]


def _warnings(aiming: Aiming) -> list[str]:
    troubles = dict(aiming.reading.troubles)
    if is_blurred(aiming.frame, aiming.corners, aiming.stroke):
        troubles.setdefault("blur", _BLURRED)
    if "lost" in troubles:
        troubles["lost"] = (
            _NO_FIT if aiming.has_changes else f"{troubles['lost']}; or drag the corners onto it"
        )
    texts = filter(None, [aiming.source.trouble, *troubles.values()])
    return [f"{text[0].upper()}{text[1:]}." for text in texts]
