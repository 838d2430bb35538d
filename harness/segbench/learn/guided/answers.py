"""The operator's answers: a statements file that is saved at every line, and the map that follows from it."""

import tempfile
from itertools import count
from pathlib import Path

from segbench.device import Device
from segbench.errors import InputError
from segbench.files import make_folder, read_text, write_file
from segbench.glass import GlassMap, load_glass
from segbench.learn.glass_file import GlassFile
from segbench.learn.layout import Layout
from segbench.learn.notebook import Notebook
from segbench.learn.recordings import Recording
from segbench.learn.solver import solve
from segbench.session import Session
from segbench.settings import is_file
from segbench.trace import TraceWriter

ANSWERS = "answers.txt"


class Answers:
    """Goes on from those that an earlier run left in the folder."""

    def __init__(self, folder: Path, like: Device, session: Session) -> None:
        assert like.glass
        self.path = folder / ANSWERS
        self.notebook = Notebook(self.path, Layout.like(like.glass))
        self._lines: list[str] = []
        if is_file(self.path):
            self.notebook.read_file()
            self._lines = read_text(self.path).splitlines()
        make_folder(folder)
        trace = next(path for n in count(1) if not (path := folder / f"glass{n}.jsonl").exists())
        self.trace = TraceWriter(trace, {"device": folder.resolve().name, **session.target.origin})
        recording = Recording(trace.name, like.face.panel)
        session.listen(self.trace)
        session.listen(recording)
        self.notebook.turn_to(recording)
        self._session, self._recording = session, recording
        self._heading = [f"from {trace.name}"]

    def has(self, line: str) -> bool:
        return line in self._lines

    def declare(self, line: str) -> None:
        self.notebook.read_line(line, len(self._lines) + 1)
        self._lines.append(line)
        self._save()

    def state(self, statement: str, t: float, until: float | None = None) -> None:
        """About the picture that came at `t`, or all those from then `until` a later time."""
        self._lines += self._heading
        self._heading = []
        self._recording.duration = self._session.time
        times = "s to ".join(f"{each + 1e-5:.5f}" for each in (t, until) if each is not None)
        self.declare(f"at {times}s: {statement}")

    def take_back(self) -> None:
        """The last statement."""
        line = self.notebook.moments[-1].line
        self.notebook.restore(self.notebook.moments[:-1])
        self._lines[line - 1] = f"# taken back: {self._lines[line - 1]}"
        self._save()

    def glass(self) -> GlassMap:
        """Raises `InputError` if the answers cannot all be true."""
        notebook = self.notebook
        wiring = solve(notebook.layout, notebook.looks(), notebook.panel, self.path)
        with tempfile.TemporaryDirectory() as scratch:
            path = Path(scratch) / "glass.toml"
            write_file(path, GlassFile(notebook.layout, wiring, notebook.panel).text())
            try:
                return load_glass(path)
            except InputError as error:
                raise InputError(error.cause, self.path) from None

    def _save(self) -> None:
        self.trace.flush()
        write_file(self.path, "".join(f"{line}\n" for line in self._lines))
