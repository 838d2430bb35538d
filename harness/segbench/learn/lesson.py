"""From a notebook of statements to a device folder, and a report of how much is known."""

from dataclasses import asdict, dataclass
from pathlib import Path

from segbench.device import Device
from segbench.glass import load_glass
from segbench.learn.advice import Doubt, doubts, listed
from segbench.learn.drawing import PlainFace
from segbench.learn.folder import FACE, GLASS, device_files, write_folder
from segbench.learn.glass_file import GlassFile
from segbench.learn.notebook import Notebook
from segbench.learn.solver import solve
from segbench.picture import each_segment


@dataclass(frozen=True)
class Lesson:
    statements: int
    placed: int
    strokes: int  # lamps included
    doubts: list[Doubt]
    unexplained: list[str]  # segments that were lit, but can be nothing that is declared
    pictures: int
    readable_pictures: int
    first_unread: str | None  # when, and in which recording
    folder: Path
    kept: list[str]

    def json(self) -> dict[str, object]:
        return {"complete": not self.doubts, **asdict(self), "folder": str(self.folder)}

    def text(self, most_doubts: int | None = None) -> str:
        lines = [
            f"{self.statements} statement(s) place {self.placed} of {self.strokes} lamps and strokes.",
            f"The map reads {self.readable_pictures} of the {self.pictures} different pictures recorded.",
        ]
        if self.first_unread:
            lines.append(f"The first that it cannot read is at {self.first_unread}.")
        if self.unexplained:
            lines.append(
                f"Lit, but part of nothing stated: {listed(self.unexplained, most=12)}. "
                "Is a legend missing from `lamps`, or a statement wrong?"
            )
        if self.doubts:
            lines.append("Still open, and what to show next:")
            alike: dict[tuple[str, str], list[str]] = {}
            for doubt in self.doubts:
                alike.setdefault((doubt.problem, doubt.remedy), []).append(doubt.about)
            for (problem, remedy), names in list(alike.items())[:most_doubts]:
                lines.append(f"  {', '.join(names)}: {problem} -> {remedy}")
        lines += [f"Kept {self.folder / name}, which has been edited." for name in self.kept]
        lines.append(f"{'PARTIAL' if self.doubts else 'COMPLETE'}  wrote {self.folder}")
        return "\n".join(lines)


def learn_from(notebook: Notebook, folder: Path, like: Device | None) -> Lesson:
    looks = notebook.looks()
    layout, panel = notebook.layout, notebook.panel
    wiring = solve(layout, looks, panel, notebook.path)
    files = {GLASS: GlassFile(layout, wiring, panel).text(), FACE: PlainFace(layout, wiring, panel).text()}
    has_lines = any(recording.has_lines for recording in notebook.recordings)
    words = notebook.words if notebook.words or not layout.has_other_letters else None
    kept = write_folder(folder, files | device_files(folder, like, words, has_lines))

    glass = load_glass(folder / GLASS)
    first_seen: dict[str, str] = {}
    for recording in notebook.recordings:
        for picture in recording.pictures:
            first_seen.setdefault(picture.lcd.ljust(panel.digits, "?"), recording.where(picture))
    unread = [
        where for lcd, where in first_seen.items() if (read := glass.read(lcd)).unreadable and not read.all_on
    ]
    explained = 0
    for segments in [*wiring.candidates.values(), *map(wiring.further_strokes, wiring.places)]:
        explained |= segments
    return Lesson(
        len(looks),
        sum(segments.bit_count() == 1 for segments in wiring.candidates.values()),
        len(wiring.candidates),
        doubts(wiring, notebook.recordings),
        [panel.name(segment) for segment in each_segment(wiring.ever_lit & ~explained)],
        len(first_seen),
        len(first_seen) - len(unread),
        unread[0] if unread else None,
        folder,
        kept,
    )
