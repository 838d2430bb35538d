"""Pictures as traces write them: a hex digit for each four segments, in pin order, or `?` if not probed.

A camera may be unsure of only some of the four. In memory, such a digit is the Braille character whose first
four dots are the lit segments and whose others are the unknown ones. No file or message has those.
"""

import re
from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass
from functools import reduce
from operator import or_

_DIGITS = {
    (f"{lit:x}", f"{unknown:x}"): {0: f"{lit:x}", 15: "?"}.get(unknown, chr(0x2800 | unknown << 4 | lit))
    for lit in range(16)
    for unknown in range(16)
    if not lit & unknown
}
_LIT, _UNKNOWN = (str.maketrans({digit: pair[side] for pair, digit in _DIGITS.items()}) for side in (0, 1))
_EVERY_DIGIT = frozenset(_DIGITS.values())


@dataclass(frozen=True)
class Panel:
    """The size of a glass. A segment's number is its bit in the integers that `bits` gives."""

    segs: int
    coms: int

    @property
    def _stride(self) -> int:
        return 4 if self.coms <= 4 else 8

    @property
    def digits(self) -> int:
        return self.segs * self._stride // 4

    @property
    def segments(self) -> list[int]:
        return [seg * self._stride + com for seg in range(self.segs) for com in range(self.coms)]

    @property
    def mask(self) -> int:
        return union(1 << segment for segment in self.segments)

    def pins(self, segment: int) -> tuple[int, int]:
        """Its SEG and its COM."""
        return divmod(segment, self._stride)

    def name(self, segment: int) -> str:
        return f"s{segment // self._stride}c{segment % self._stride}"

    def segment(self, name: str) -> int:
        match = re.fullmatch(r"s([0-9]{1,4})c([0-9])", name, re.I)
        if not match:
            raise ValueError(f"{name!r} is not a segment; write s12c3 for SEG 12 on COM 3")
        seg, com = int(match[1]), int(match[2])
        if seg >= self.segs or com >= self.coms:
            raise ValueError(f"{name} is not on a glass of {self.segs} SEGs and {self.coms} COMs")
        return seg * self._stride + com


def bits(picture: str) -> tuple[int, int]:
    """The lit segments, and those that are not known."""
    backwards = picture[::-1] or "0"
    if is_whole(picture):
        return int(backwards, 16), 0
    return int(backwards.translate(_LIT), 16), int(backwards.translate(_UNKNOWN), 16)


def picture_of(lit: int, unknown: int, digits: int) -> str:
    """The reverse of `bits`."""
    sure, unsure = (f"{mask:0{digits}x}"[::-1] for mask in (lit & ~unknown, unknown))
    return "".join(map(_DIGITS.__getitem__, zip(sure, unsure, strict=True))) if unknown else sure


def mask_as_text(mask: int, digits: int = 1) -> str:
    """As files have a set of segments: the picture in which they are lit."""
    return picture_of(mask, 0, digits)


def is_picture(text: object, digits: int) -> bool:
    return isinstance(text, str) and len(text) == digits and _EVERY_DIGIT.issuperset(text)


def is_whole(picture: str) -> bool:
    """Whether every segment is known."""
    return picture.isascii() and "?" not in picture


def plain(picture: str) -> str:
    """As files and people have it: with `?` for a digit of which any segment is unknown."""
    return picture if picture.isascii() else "".join(each if each.isascii() else "?" for each in picture)


def differing(first: str, second: str) -> int:
    """The segments that are known in both pictures and differ."""
    (first_lit, first_unprobed), (second_lit, second_unprobed) = bits(first), bits(second)
    return (first_lit ^ second_lit) & ~(first_unprobed | second_unprobed)


def masked(picture: str, digits: Container[int]) -> str:
    """The picture with the digits at those places marked as not probed."""
    return "".join("?" if place in digits else digit for place, digit in enumerate(picture))


def union(masks: Iterable[int]) -> int:
    return reduce(or_, masks, 0)


def each_segment(mask: int) -> Iterator[int]:
    return (segment for segment in range(mask.bit_length()) if mask >> segment & 1)


def is_blank(picture: str) -> bool:
    """Whether no segment that was probed is lit."""
    return not picture.strip("0?") if picture.isascii() else not bits(picture)[0]
