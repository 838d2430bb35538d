"""Turns a camera's number, name or URL into what FFmpeg opens on this system."""

import re
import sys
from typing import NamedTuple

import av

from segbench.drivers.live_stream import Source
from segbench.support.errors import quoted
from segbench_fixtures.errors import BenchError

SCHEMES = ("http", "https", "rtsp", "rtmp", "srt", "tcp", "udp")
_FORMATS = {"win32": "dshow", "darwin": "avfoundation"}


class Webcam(NamedTuple):
    number: int
    title: str
    device: str  # as FFmpeg knows it


def is_url(source: int | str) -> bool:
    return str(source).partition("://")[0].lower() in SCHEMES


def webcams() -> list[Webcam]:
    try:
        found = av.enumerate_input_devices(_format())
    except (ValueError, av.FFmpegError):  # as when there is none
        return []
    cameras = [each for each in found if "video" in (each.media_types or ["video"])]
    numbered = (re.fullmatch(r"(?:/dev/video)?([0-9]+)", each.name) for each in cameras)
    return sorted(
        Webcam(int(own[1]) if own else place, each.description, each.name)
        for place, (each, own) in enumerate(zip(cameras, numbered, strict=True))
    )


def source_of(
    source: int | str, size: tuple[int, int] | None, rate: float, options: dict[str, str]
) -> Source:
    if is_url(source):
        is_rtsp = str(source).lower().startswith("rtsp")  # over UDP it loses parts of frames
        return Source(str(source), None, {"rtsp_transport": "tcp"} | options if is_rtsp else options)
    device = str(source) if str(source).startswith("/dev/") else _chosen(source).device
    name = {"dshow": f"video={device}", "avfoundation": f"{device}:none"}.get(_format(), device)
    asked = {"framerate": f"{rate:g}"} | ({"video_size": f"{size[0]}x{size[1]}"} if size else {})
    return Source(name, _format(), asked | options)


def _format() -> str:
    return _FORMATS.get(sys.platform, "v4l2")


def _chosen(source: int | str) -> Webcam:
    """By its number, its title or a part of that. On Linux, a camera's lowest number has its video."""
    cameras, wanted = webcams(), str(source).strip().casefold()
    found = [each for each in cameras if wanted in (str(each.number), each.title.casefold())]
    if not found and not wanted.isdigit():
        found = [each for each in cameras if wanted in each.title.casefold()]
    if len({each.title for each in found}) == 1:
        return found[0]
    listed = ", ".join(f"{each.number} ({each.title})" for each in found or cameras)
    if found:
        raise BenchError(f"{quoted(source)} fits several cameras; give the number of one: {listed}")
    there = f"this computer has {listed}" if cameras else "none is plugged in, or this program may not use it"
    raise BenchError(f"there is no camera {quoted(source)}; {there}")
