"""Tells when an expectation may be unmet only because a camera missed a picture."""

from collections.abc import Mapping
from itertools import pairwise
from typing import Any

from segbench.device.device import Device
from segbench.observe.expectation import HEARD, Expectation
from segbench.observe.fields import meets
from segbench.observe.matchers import Equal, Matcher
from segbench.observe.observer import Observer
from segbench.spec.pace import SLOWEST_RESPONSE
from segbench.trace.events import Picture
from segbench.trace.probes import Probed


class MissedPictures:
    """For an expectation that was unmet from `start` on. Each picture is read alone, with no memory."""

    def __init__(self, device: Device, observer: Observer, probed: Probed, start: float) -> None:
        self._device = device
        since = start - SLOWEST_RESPONSE - probed.camera_lag
        used = device.glass.used if device.glass else -1
        whole = [each for each in observer.recent if not probed.hides(each, used)]
        earlier = sum(each.t <= since for each in whole)
        self._all = [self._alone(each) for each in whole] or [{}]
        self._lately = self._all[max(0, earlier - 1) :]
        self._state = device.crosscheck.fields or list(device.reader.FIELDS)
        names = self._state or (list(device.glass.fields) if device.glass else []) or ["lcd"]
        self._is_steady = observer.last_input <= max(since, 0) and all(
            before.get(name) == after.get(name) for before, after in pairwise(self._lately) for name in names
        )

    def doubt(self, expectation: Expectation, readings: Mapping[str, object]) -> str | None:
        unmet = expectation.unmet(readings)
        if all(self._may_have_been_met(name, expectation, readings[name]) for name in unmet):
            return f"a picture with that {' and '.join(unmet)} may have been too brief for the camera"
        return None

    def _alone(self, picture: Picture) -> Mapping[str, Any]:
        observer = self._device.observer()
        observer(picture)
        return observer.fields(picture.t)

    def _may_have_been_met(self, name: str, expectation: Expectation, reading: object) -> bool:
        expected, now = expectation.values[name], self._all[-1]
        is_the_readers = name in self._device.reader.FIELDS
        if not is_the_readers and name in (*HEARD, "line"):
            return False
        if name == "flashing" or (is_the_readers and (reading is None or now.get(name) != reading)):
            return True  # it rests on earlier pictures
        if self._is_steady:
            return False
        if isinstance(expected, Equal):
            expected = expected.number
        elif isinstance(expected, Matcher):
            return True
        if name == "screen":  # one on which the unit waits is not brief
            kind = expectation.kinds[name]
            return not any(each.get("ready") and meets(kind, each.get(name), expected) for each in self._all)
        if name != "lcd" and (wanted := _number(expected)) is not None:
            numbers = [_number(each.get(name)) for each in self._lately]
            counted = [number for number in numbers if number is not None]
            return numbers[-1] is None or min(counted) <= wanted <= max(counted)
        return name == "ready" or name not in self._state or isinstance(expected, tuple)


def _number(value: object) -> int | None:
    is_digits = isinstance(value, str) and value.isdecimal()
    return int(str(value)) if is_digits or type(value) is int else None
