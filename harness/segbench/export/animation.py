"""Exports the face as a GIF that plays in real time."""

import io
from collections.abc import Iterator
from functools import lru_cache

from PIL import GifImagePlugin, Image, ImageChops

from segbench.export.job import Job
from segbench.observe.lcd.face import Face
from segbench.support.files import replacing

MAX_FRAMES = 20_000
MAX_HOURS = 24
_LONGER_SIDE = 560
_COLOURS = 128
# A GIF counts in hundredths of a second, and browsers stretch a frame of under two to ten.
_TICKS_A_SECOND, _SHORTEST_FRAME, _LONGEST_FRAME = 100, 2, 65535
_LAST_FRAME_AT_LEAST = 50


def export_animation(job: Job) -> None:
    panel = job.panel
    face = job.device.face if job.device else Face(panel)
    if job.end - job.start > MAX_HOURS * 3600 or (count := sum(1 for _ in _frames(job))) > MAX_FRAMES:
        raise job.error(
            f"a GIF holds {MAX_FRAMES:,} frames and {MAX_HOURS} hours at most; "
            "choose a part with --from and --to"
        )

    def drawn(picture: str) -> Image.Image:
        return Image.open(io.BytesIO(face.png(picture, longer_side=_LONGER_SIDE))).convert("RGB")

    palette = _palette([drawn(digit * panel.digits) for digit in "0f?"])

    @lru_cache(maxsize=64)
    def frame_of(picture: str) -> Image.Image:
        return drawn(picture).quantize(palette=palette, dither=Image.Dither.NONE)

    # Pillow's `save` would hold every frame in memory, so they go through its frame encoder one by one.
    with replacing(job.output) as scratch, scratch.open("wb") as file:
        before = None
        for done, (picture, ticks) in enumerate(_frames(job), 1):
            frame = frame_of(picture)
            if before is None:
                file.writelines(
                    GifImagePlugin.getheader(frame.copy(), info={"loop": 0, "optimize": False})[0]
                )
                box = (0, 0, *frame.size)
            else:
                box = ImageChops.difference(frame, before).getbbox() or (0, 0, 1, 1)
            milliseconds = ticks * 1000 // _TICKS_A_SECOND
            file.writelines(
                GifImagePlugin.getdata(frame.crop(box), box[:2], duration=milliseconds, disposal=1)
            )
            before = frame
            job.progress(done / count)
        file.write(b";")


def _palette(samples: list[Image.Image]) -> Image.Image:
    width, height = samples[0].size
    sheet = Image.new("RGB", (width, height * len(samples)))
    for index, sample in enumerate(samples):
        sheet.paste(sample, (0, height * index))
    return sheet.quantize(_COLOURS, Image.Quantize.MAXCOVERAGE)


def _frames(job: Job) -> Iterator[tuple[str, int]]:
    """Each picture and its ticks. They are counted from the start, so that rounding never adds up."""
    picture, since = "0" * job.panel.digits, 0
    for comes, _, following in job.shown():
        now = round((comes - job.start) * _TICKS_A_SECOND)
        if following != picture and now - since >= _SHORTEST_FRAME:
            yield from _held(picture, now - since)
            since = now
        picture = following
    rest = round((job.end - job.start) * _TICKS_A_SECOND) - since
    # A run often ends at the very picture that it waited for, which a looping GIF would hardly show.
    yield from _held(picture, max(rest, _LAST_FRAME_AT_LEAST if job.stop > job.end else _SHORTEST_FRAME))


def _held(picture: str, ticks: int) -> Iterator[tuple[str, int]]:
    while ticks > _LONGEST_FRAME:
        yield picture, _LONGEST_FRAME // 2
        ticks -= _LONGEST_FRAME // 2
    yield picture, ticks
