"""Where the page's picture comes from: a photograph, a film or a bench's camera."""

import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from segbench.bench.bench import Bench, bench_errors
from segbench.bench.settings import load_bench
from segbench.camera.files import Film, read_photo
from segbench.camera.frames import Frame
from segbench.checks.steps import attempt
from segbench.device.device import Device
from segbench.dut.session import Session
from segbench.emulation.target import EmulatorOptions
from segbench.support.errors import InputError, NoVerdict
from segbench.support.media import media_kind

_STEP_SECONDS = 0.1


class Source:
    """A photograph, unless a subclass says otherwise."""

    is_live = can_restart = wants_restart = False
    duration = 0.0
    trouble: str | None = None  # why no more frames will come

    def __init__(self, name: str, frame: Frame) -> None:
        self.name, self.frame = name, frame

    def seek(self, t: float) -> None:
        raise InputError("only a film has times to go to")

    def keep_up(self) -> None:
        """The main thread calls this again and again."""
        time.sleep(_STEP_SECONDS)


class _FilmSource(Source):
    def __init__(self, film: Film) -> None:
        self._film, self.duration = film, film.extent.duration
        super().__init__(film.path.name, film.frame_at(0))

    def seek(self, t: float) -> None:
        self.frame = self._film.frame_at(t)


class _LiveSource(Source):
    is_live = True

    def __init__(self, bench: Bench, stack: ExitStack) -> None:
        assert bench.camera
        self._bench, self._camera = bench, bench.camera
        driver = bench.camera.driver
        driver.use_face(None)  # the page reads the glass, by a face that keeps changing
        # A person at the power switch needs no prompts to aim a camera.
        self._session = None if bench.is_by_hand("power") else stack.enter_context(Session.on_bench(bench))
        self.can_restart = bench.probed.power and self._session is not None
        self._light(restart=False)
        while driver.latest_frame is None:
            self._wait()
        super().__init__(bench.file.source.path.name, driver.latest_frame)
        driver.viewers.append(lambda frame: setattr(self, "frame", frame))

    def keep_up(self) -> None:
        due = time.monotonic() + _STEP_SECONDS
        try:
            if not self.trouble:
                if self.wants_restart:
                    self.wants_restart = False
                    self._light(restart=True)
                self._wait()
        except NoVerdict as trouble:  # the page stays, so that its changes can still be saved
            self.trouble = str(trouble)
        time.sleep(max(0, due - time.monotonic()))  # a virtual bench would race ahead

    def _light(self, restart: bool) -> None:
        if session := self._session:
            if restart:
                session.restart()
            if "all_segments" in session.device.steps and self._bench.probed.only_these_keys:
                attempt(session, "all_segments", restart=False)

    def _wait(self) -> None:
        if self._session:
            self._session.wait(_STEP_SECONDS)
            return
        with bench_errors():
            self._bench.clock.sleep(_STEP_SECONDS)
            self._camera.call(self._camera.driver.read)


@contextmanager
def open_source(device: Device, file: Path | None, bench: str | None) -> Iterator[Source]:
    with ExitStack() as stack:
        if file is None:
            parts = load_bench(str(bench))
            if not any(choice.name == "camera" for choice in parts.choices):
                cause = 'this bench has no camera; give its [display] the line driver = "camera"'
                raise InputError(cause, parts.source.path)
            yield _LiveSource(stack.enter_context(Bench(parts, device, EmulatorOptions())), stack)
        elif media_kind(file) == "film":
            yield _FilmSource(stack.enter_context(Film(file)))
        else:
            yield Source(file.name, read_photo(file))
