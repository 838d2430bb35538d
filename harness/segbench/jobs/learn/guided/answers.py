"""The operator's answers: a statements file that is saved at every line, and the map that follows from it."""

import tempfile
from pathlib import Path

from segbench.device.device import Device
from segbench.dut.session import Session
from segbench.jobs.learn.annotations import SEEN_THROUGH, VERSION_LINE, Annotations
from segbench.jobs.learn.folder import GLASS, unused_name
from segbench.jobs.learn.glass_file import GlassWriter
from segbench.jobs.learn.recordings import Recording
from segbench.jobs.learn.timed_statement import with_times
from segbench.observe.lcd.glass import GlassMap, load_glass
from segbench.support.errors import InputError
from segbench.support.files import make_folder, read_text, write_file
from segbench.support.settings import is_file
from segbench.trace.trace_file import TraceWriter

ANSWERS = "answers.txt"


class Answers:
    """Records the unit, and ties each answer to its pictures. It goes on from an earlier run's answers."""

    def __init__(self, folder: Path, like: Device, session: Session) -> None:
        self.path = folder / ANSWERS
        self.annotations = Annotations(self.path, like)
        self._lines, face = [VERSION_LINE], session.device.face
        if is_file(self.path):
            self.annotations.read_file()
            self._lines = read_text(self.path).removesuffix("\n").split("\n")
        elif face.path:
            self._lines.append(f"{SEEN_THROUGH} {face.path.name}")
            self.annotations.read_line(self._lines[-1], len(self._lines))
        make_folder(folder)
        self.trace_name = f"{unused_name(folder, 'glass')}.jsonl"
        origin = {"device": folder.resolve().name, **session.target.origin}
        self._trace = TraceWriter(folder / self.trace_name, origin)
        self._session, self._recording = session, Recording(self.trace_name, face.panel)
        session.listen(self._trace)
        session.listen(self._recording)
        self.annotations.turn_to(self._recording)
        self._heading = [f"from {self.trace_name}"]  # written only with the first statement

    def close(self) -> None:
        self._session.unlisten(self._trace)
        self._trace.close()

    def has(self, line: str) -> bool:
        return line in map(str.strip, self._lines)

    def declare(self, line: str) -> None:
        self.annotations.read_line(line, len(self._lines) + 1)
        self._lines.append(line)
        self._save()

    def state(self, statement: str, t: float, until: float | None = None) -> None:
        """Adds a statement about the picture that came at `t`, or all those from then `until` later."""
        self._lines += self._heading
        self._heading = []
        self._recording.duration = self._session.time
        self.declare(with_times(statement, t, until))

    def take_back(self) -> None:
        """Withdraws the last statement, which stays in the file as a comment."""
        line = self.annotations.statements[-1].line
        self.annotations.restore(self.annotations.statements[:-1])
        self._lines[line - 1] = f"# taken back: {self._lines[line - 1]}"
        self._save()

    def glass(self) -> GlassMap:
        """Raises `InputError` if the answers cannot all be true."""
        annotations = self.annotations
        wiring = annotations.wiring()
        with tempfile.TemporaryDirectory() as scratch:
            path = Path(scratch) / GLASS
            write_file(path, GlassWriter(annotations.layout, wiring, annotations.panel).text())
            try:
                return load_glass(path)
            except InputError as error:
                raise InputError(error.cause, self.path) from None

    def _save(self) -> None:
        self._trace.flush()
        write_file(self.path, "".join(f"{line}\n" for line in self._lines))
