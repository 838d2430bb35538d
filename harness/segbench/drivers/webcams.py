"""Turns a camera's or a microphone's number, name or URL into what FFmpeg opens on this system."""

import re
import sys
from typing import NamedTuple

import av

from segbench.drivers.live_stream import Source, without_secrets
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


def webcams(kind: str = "video") -> list[Webcam]:
    try:
        found = av.enumerate_input_devices(_format())
    except (ValueError, av.FFmpegError):  # as when there is none
        return []
    cameras = [each for each in found if kind in (each.media_types or [kind])]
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


def microphone_source(source: str, options: dict[str, str]) -> Source:
    """On Linux, a name is ALSA's own, such as "default" or "hw:1"."""
    if is_url(source):
        return source_of(source, None, 0, options)
    if sys.platform not in _FORMATS:
        return Source(source, "alsa", options)
    device = _chosen(source, "audio").device
    if _format() == "dshow":  # which would otherwise hold back half a second
        return Source(f"audio={device}", "dshow", {"audio_buffer_size": "20"} | options)
    return Source(f"none:{device}", _format(), options)


def _format() -> str:
    return _FORMATS.get(sys.platform, "v4l2")


def _chosen(source: int | str, kind: str = "video") -> Webcam:
    """By its number, its title or a part of that. On Linux, a camera's lowest number has its video."""
    cameras, wanted = webcams(kind), str(source).strip().casefold()
    what = "camera" if kind == "video" else "microphone"
    found = [each for each in cameras if wanted in (str(each.number), each.title.casefold())]
    if not found and not wanted.isdigit():
        found = [each for each in cameras if wanted in each.title.casefold()]
    if len({each.title for each in found}) == 1:
        return found[0]
    source = without_secrets(str(source))  # it may be a URL whose scheme was forgotten
    listed = ", ".join(f"{each.number} ({each.title})" for each in found or cameras)
    if found:
        raise BenchError(f"{quoted(source)} fits several {what}s; give the number of one: {listed}")
    there = f"this computer has {listed}" if cameras else "none is plugged in, or this program may not use it"
    raise BenchError(f"there is no {what} {quoted(source)}; {there}")
