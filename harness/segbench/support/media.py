"""Tells photographs and films from other files by how they begin. It needs nothing of the extra `camera`."""

import re
from pathlib import Path
from typing import Literal

from segbench.support.files import explaining
from segbench.support.settings import is_file

_PHOTO = re.compile(
    rb"\xff\xd8\xff|\x89PNG\r\n|RIFF....WEBP|II\*\0|MM\0\*|BM....\0\0\0\0|....ftyp(hei[cx]|mif1|avif)", re.S
)
_FILM = re.compile(rb"....(ftyp|moov|mdat|wide)|\x1aE\xdf\xa3|RIFF....AVI ", re.S)
_PHOTO_SUFFIXES = (".jpg", ".jpeg", ".png", ".webp", ".heic", ".heif", ".avif", ".tif", ".tiff", ".bmp")
_FILM_SUFFIXES = (".mp4", ".mov", ".m4v", ".3gp", ".mkv", ".webm", ".avi", ".mts", ".m2ts", ".ts")


def media_kind(path: Path) -> Literal["photo", "film"] | None:
    """The name decides for a file that is damaged, so that the error speaks of the right kind."""
    start, suffix = b"", path.suffix.lower()
    if is_file(path):
        with explaining("read", path), path.open("rb") as file:
            start = file.read(16)
    if _PHOTO.match(start):
        return "photo"
    if _FILM.match(start) or suffix in _FILM_SUFFIXES:
        return "film"
    return "photo" if suffix in _PHOTO_SUFFIXES else None
