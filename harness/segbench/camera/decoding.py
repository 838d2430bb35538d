"""A film or photographs in, a trace out."""

import heapq
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice
from operator import attrgetter
from pathlib import Path

from segbench.camera.files import Film, read_photo
from segbench.camera.pictures import PictureFinder, picture_in, timing_for
from segbench.camera.reader import GlassReader
from segbench.camera.reading import Reading
from segbench.camera.sound_track import MIN_RATE, TIMING, SoundTrack
from segbench.observe.lcd.face import Face
from segbench.support.errors import InputError
from segbench.support.progress import Progress, no_progress
from segbench.trace.events import End, Event, Picture, Tone
from segbench.trace.picture import Panel
from segbench.trace.probes import MAX_TIMING, Probed

MAX_PHOTOS = 10_000
_SAMPLES = 4  # frames in which the glass is sought before a film is refused
_CAUSES = ("dark", "small", "lost", "stray", "blur", "glare", "hidden")  # the most telling first


def _header(name: str, face: Face, paths: Sequence[Path], probed: Probed) -> dict[str, object]:
    panel, files = face.panel, [path.name for path in paths][:100]
    size = {"segs": panel.segs, "coms": panel.coms}
    return {"device": name, "target": "camera", "captures": files, **size, "probed": probed.statement}


@dataclass
class FilmTally:
    frames: int = 0
    troubles: dict[str, tuple[int, str]] = field(default_factory=dict)  # by kind: in how many, and the advice

    def add(self, reading: Reading) -> None:
        self.frames += 1
        for kind, advice in reading.troubles.items():
            self.troubles[kind] = self.troubles.get(kind, (0, ""))[0] + 1, advice

    @property
    def advice(self) -> list[str]:
        """For the troubles that last."""
        counts = [each for each in self.troubles.values() if each[0] > self.frames / 20]
        return [f"in {count / self.frames:.0%} of the frames, {advice}" for count, advice in counts]


class FilmDecoding:
    """Refuses at once a film in which the glass is not to be found."""

    def __init__(self, film: Film, name: str, face: Face) -> None:
        self._film, self._panel, self.tally = film, face.panel, FilmTally()
        self.extent = film.extent
        self._reader = reader = GlassReader(face)
        self._first = [reader.read(frame) for frame in islice(film, 1)]
        if all(reading.pose is None for reading in self._first):
            self._check_samples(GlassReader(face))
        self._tones = _tones_of(film)
        timing = timing_for(self.extent.frame_seconds)
        late = {"display": timing.late} | ({"sound": TIMING} if self._tones else {})
        probed = Probed(
            tones=bool(self._tones),
            by_ear=bool(self._tones),
            timing=late,
            shortest_picture=timing.shortest,
            off_glass=reader.off_glass,
        )
        self.header = _header(name, face, [film.path], probed)

    def events(self, progress: Progress = no_progress) -> Iterator[Event]:
        end = self.extent.duration
        yield from heapq.merge(self._pictures(progress), self._tones, key=attrgetter("t"))
        yield End(end)

    def _check_samples(self, reader: GlassReader) -> None:
        """With a reader of their own, since one cannot go back in time."""
        tally = FilmTally()
        for frame in self._film.samples(_SAMPLES):
            tally.add(reading := reader.read(frame))
            if reading.pose is not None:
                return
        raise self._refusal(tally)

    def _pictures(self, progress: Progress) -> Iterator[Picture]:
        finder = PictureFinder(self._panel, self.extent.frame_seconds, self._reader.unseen)
        for reading in chain(self._first, self._reader.read_film(islice(self._film.shots(), 1, None))):
            self.tally.add(reading)
            yield from finder.feed(reading)
            progress("reading the film", reading.t / max(1e-3, self.extent.duration))
        if not self._reader.has_seen_ink:
            raise self._refusal(self.tally)
        yield from finder.finish()

    def _refusal(self, tally: FilmTally) -> InputError:
        common = (kind for kind in _CAUSES if tally.troubles.get(kind, (0, ""))[0] >= tally.frames / 3 > 0)
        advice = next(
            (tally.troubles[kind][1] for kind in common), "nothing ever lights on the device's glass"
        )
        return InputError(f"the film cannot be read: {advice}", self._film.path)


def _tones_of(film: Film) -> list[Tone]:
    track, end = SoundTrack(), film.extent.duration
    sound = ((frame, t) for frame, t in film.sound() if frame.sample_rate >= MIN_RATE)
    tones = [tone for frame, t in sound for tone in track.feed(frame, t)] + track.finish()
    return [tone for tone in tones if tone.t <= end] if track.has_heard_a_buzzer else []


@dataclass(frozen=True)
class DecodedPhoto:
    path: Path
    picture: Picture
    reading: Reading


def decode_photo(path: Path, reader: GlassReader, panel: Panel, t: float = 0.0) -> DecodedPhoto:
    reading = reader.read_still(read_photo(path))
    lcd = picture_in(panel, reading.segments, reading.lit, reading.dark, reading.unknown_of(reader.unseen))
    return DecodedPhoto(path, Picture(t, lcd), reading)


class PhotoDecoding:
    """In the trace, the photographs come a second apart, and anything may have shown between them."""

    def __init__(self, paths: Sequence[Path], name: str, face: Face) -> None:
        if len(paths) > MAX_PHOTOS:
            raise InputError(f"give {MAX_PHOTOS:,} photographs at most, not {len(paths):,}")
        self._paths, self._panel, self._reader = paths, face.panel, GlassReader(face)
        probed = Probed(
            timing={"display": MAX_TIMING}, shortest_picture=MAX_TIMING, off_glass=self._reader.off_glass
        )
        self.header = _header(name, face, paths, probed)
        self.stills: list[DecodedPhoto] = []

    def events(self, progress: Progress = no_progress) -> Iterator[Event]:
        for index, path in enumerate(self._paths):
            progress("reading the photographs", index / len(self._paths))
            self.stills.append(decode_photo(path, self._reader, self._panel, float(index)))
            yield self.stills[-1].picture
        yield End(float(len(self._paths)))
