"""Films and photographs as recordings: finds a face in them, and then reads each through it."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from segbench.camera.files import Film, read_photo
from segbench.camera.pictures import PictureFinder
from segbench.camera.reader import GlassReader
from segbench.jobs.learn.folder import FACE, is_as_written
from segbench.jobs.learn.layout import GlassLayout
from segbench.jobs.learn.photographs import survey_photographs
from segbench.jobs.learn.recordings import Recording
from segbench.jobs.learn.seen_face import SeenFace
from segbench.jobs.learn.timed_statement import TimedStatement
from segbench.observe.lcd.face import Face
from segbench.support.media import media_kind
from segbench.support.settings import is_file
from segbench.trace.events import Picture
from segbench.trace.picture import picture_of, union


def read_through_a_face(
    sources: Mapping[Recording, Path], layout: GlassLayout, stated: Sequence[TimedStatement], folder: Path
) -> SeenFace:
    """Fills the recordings. The face is the folder's, if a person has edited that."""
    spare = _never_stated_lit(layout, stated)
    if is_file(folder / FACE) and not is_as_written(folder / FACE):
        seen = SeenFace(folder / FACE, spare)
    elif films := [path for path in sources.values() if media_kind(path) == "film"]:
        from segbench.camera.survey.films import survey_films

        seen = SeenFace.drawn_as(survey_films(films).face(), spare)
    else:
        return survey_photographs(sources, layout, stated)
    with seen.opened() as face:
        reader = GlassReader(face)
        for recording, path in sources.items():
            recording.panel = face.panel
            (_read_film if media_kind(path) == "film" else _read_photo)(path, reader, face, recording)
    return seen


def _never_stated_lit(layout: GlassLayout, stated: Sequence[TimedStatement]) -> int:
    """How many strokes a camera may not have seen."""
    if any(each.statement.all_on for each in stated):
        return 0
    said = {pair for each in stated for pair in each.statement.symbols.items()}
    lit = {
        (place, letter)
        for place, symbol in said
        for letter in place.typeface.strokes
        if place.typeface.usual(letter, symbol)
    }
    return sum(len(place.typeface.strokes) for place in layout.places) - len(lit)


def _read_film(path: Path, reader: GlassReader, face: Face, recording: Recording) -> None:
    finder, end = PictureFinder(face.panel), 0.0
    with Film(path) as film:
        for frame in film:
            end = frame.t
            for picture in finder.feed(reader.read(frame)):
                recording(picture)
    for picture in finder.finish() or ():
        recording(picture)
    recording.duration = end


def _read_photo(path: Path, reader: GlassReader, face: Face, recording: Recording) -> None:
    reading = reader.read_still(read_photo(path))
    lit, unsure = (
        union(1 << int(each) for each in reading.segments[chosen])
        for chosen in (reading.lit, ~(reading.lit | reading.dark))
    )
    recording(Picture(0.0, picture_of(lit, unsure, face.panel.digits)))
