"""What pictures prove of a glass: which segments can light or go dark, and which SEGs can differ."""

from collections.abc import Iterable, Iterator
from itertools import combinations, pairwise
from typing import Literal, NamedTuple

from segbench.trace.events import Event, Picture
from segbench.trace.picture import Panel, bits, each_segment, is_blank

STARTING_SECONDS = 0.25  # until the firmware has cleared the display's RAM
_LASTING_SECONDS = 0.06  # a fixture is sure to catch a picture that lasts this long


class Proof(NamedTuple):
    """That one segment was lit, or dark; or that two SEGs were apart."""

    kind: Literal["lit", "dark", "apart"]
    first: int
    second: int = 0


class Sightings:
    """The proofs that a set of pictures holds. A blank picture proves nothing."""

    def __init__(self, panel: Panel, pictures: Iterable[str]) -> None:
        self._panel = panel
        self.pictures = frozenset(picture for picture in pictures if not is_blank(picture))
        self._lit = self._dark = self._unprobed = 0
        for lit, unprobed in map(bits, self.pictures):
            self._lit, self._dark = self._lit | lit, self._dark | ~(lit | unprobed)
            self._unprobed |= unprobed
        digits = [hash(column) for column in zip(*self.pictures, strict=True)] or [0] * panel.digits
        width = panel.digits // panel.segs
        self._columns = [tuple(digits[start : start + width]) for start in range(0, len(digits), width)]

    def has(self, proof: Proof) -> bool:
        if proof.kind == "apart":
            return self._columns[proof.first] != self._columns[proof.second]
        return bool((self._lit if proof.kind == "lit" else self._dark) >> proof.first & 1)

    def lacking(self) -> Iterator[Proof]:
        """All that has yet to be shown of the SEGs that were probed."""
        panel = self._panel
        probed = panel.mask & ~self._unprobed
        yield from (Proof("lit", segment) for segment in each_segment(probed & ~self._lit))
        yield from (Proof("dark", segment) for segment in each_segment(probed & ~self._dark))
        alike: dict[tuple[int, ...], list[int]] = {}
        for seg in sorted({panel.pins(segment)[0] for segment in each_segment(probed)}):
            alike.setdefault(self._columns[seg], []).append(seg)
        yield from (Proof("apart", *pair) for segs in alike.values() for pair in combinations(segs, 2))


def lasting_pictures(events: Iterable[Event]) -> Iterator[Picture]:
    """Of a trial on an emulator, only those that a fixture could not have missed."""
    listed = list(events)
    pictures = [event for event in listed if type(event) is Picture]
    for picture, following in pairwise([*pictures, *listed[-1:]]):
        if following.t - max(picture.t, STARTING_SECONDS) >= _LASTING_SECONDS:
            assert type(picture) is Picture
            yield picture
