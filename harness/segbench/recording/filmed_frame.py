"""Goes back to a film for its frame of a moment."""

import math
from contextlib import suppress

from segbench.support.errors import InputError
from segbench.support.media import media_kind
from segbench.trace.events import Picture
from segbench.trace.trace_file import Trace

_FADING = 0.1  # seconds either side of a change, in which a frame shows both pictures


def filmed_jpeg(trace: Trace, t: float) -> bytes | None:
    """None unless the trace was read straight from a film or a photograph, which is still there."""
    if trace.header.get("target") != "camera" or not (kind := media_kind(trace.path)):
        return None
    from segbench.camera.files import Film, read_photo

    times = [event.t for event in trace.events if type(event) is Picture]
    came = max((each for each in times if each <= t + 1e-6), default=0)
    went = min((each for each in times if each > t + 1e-6), default=math.inf)
    margin = min(_FADING, (went - came) / 2)
    with suppress(InputError):
        if kind == "photo":
            return read_photo(trace.path).jpeg()
        with Film(trace.path) as film:
            return film.frame_at(min(max(t, came + margin), went - margin)).jpeg()
    return None
