"""A bench at which the units of a lot are tested one after another."""

import zlib
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from segbench.bench.bench import Bench
from segbench.bench.job import BenchJob
from segbench.bench.settings import BenchFile
from segbench.device import Device
from segbench.emulation.target import EmulatorOptions
from segbench.invocation import stamp_now
from segbench.lot.screening import Ask, Excused, screen_unit
from segbench.lot.standing import units_of
from segbench.lot.store import Kind, LotFile
from segbench.progress import Progress
from segbench.session import Session
from segbench.validation.record import Record
from segbench.validation.stage import trusted


class Station:
    def __init__(self, lot: LotFile, file: BenchFile, device: Device, operator: str) -> None:
        self._lot, self._file, self._device, self._operator = lot, file, device, operator
        self._bench: Bench | None = None

    def qualify(self, serial: str, job: BenchJob, progress: Progress) -> Record:
        def judge(session: Session, excused: Excused, seed: int) -> Record:
            return trusted(job.run(session, progress, excused=excused), session.target)

        return self._test("qualification", serial, judge)

    def screen(self, serial: str, ask: Ask | None) -> Record:
        return self._test(
            "screening", serial, lambda session, excused, seed: screen_unit(session, ask, excused, seed)
        )

    def close(self) -> None:
        bench, self._bench = self._bench, None
        if bench:
            bench.close()

    def _test(self, kind: Kind, serial: str, judge: Callable[[Session, Excused, int], Record]) -> Record:
        """The attempt is on record from its start, and its result is written in one transaction."""
        earlier = sum(attempt.record is not None for attempt in self._lot.attempts(serial))
        seed = zlib.crc32(serial.casefold().encode())
        if self._bench is None:
            self._bench = Bench(
                self._file.holding(serial, seed, bool(earlier)), self._device, EmulatorOptions()
            )
        with TemporaryDirectory() as folder:
            trace = Path(folder, "trace.jsonl")
            with Session.on_bench(self._bench) as session:
                attempt = self._lot.begin(kind, serial, self._operator, self._file.source.path.name)
                stamp = stamp_now()
                session.record_to(trace)
                [unit] = units_of(self._lot, kind, serial)
                record = replace(judge(session, unit.excused, seed + earlier), run=stamp)
            self._lot.finish(attempt, record, trace.read_bytes())
        if self._file.settings.virtual or unit.excused(record).outcome == "inconclusive":
            self.close()  # the next unit needs another virtual bench, or connections that have not failed
        [unit] = units_of(self._lot, kind, serial)
        return next(each.record for each in unit.judged if each.id == attempt and each.record)
