"""A bench at which the units of a lot are tested one after another."""

import zlib
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from segbench.bench.bench import Bench
from segbench.bench.known_good import KnownGood, is_lcd_pin, is_line_probe
from segbench.bench.settings import BenchFile
from segbench.checks.loose_probes import trusted
from segbench.device.device import Device
from segbench.dut.session import Session
from segbench.emulation.target import EmulatorOptions
from segbench.jobs.bench_job import BenchJob
from segbench.jobs.lot.screening import Ask, Excused, screen_unit
from segbench.jobs.lot.standing import units_of
from segbench.jobs.lot.store import Kind, LotFile
from segbench.spec.record import Record, given, with_frames
from segbench.support.invocation import stamp_now
from segbench.support.progress import Progress

_ATTEMPTS_RECALLED = 10


class Station:
    """Qualifies or screens each unit on one open bench, and stores the attempt in the lot."""

    def __init__(self, lot: LotFile, file: BenchFile, device: Device, operator: str) -> None:
        self._lot, self._file, self._device, self._operator = lot, file, device, operator
        self._bench: Bench | None = None

    def qualify(self, serial: str, job: BenchJob, progress: Progress) -> Record:
        def judge(session: Session, excused: Excused, seed: int) -> Record:
            return trusted(job.run(session, progress, excused=excused), session)

        return self._test("qualification", serial, judge)

    def screen(self, serial: str, ask: Ask | None) -> Record:
        records = (attempt.record for attempt in self._lot.attempts(serial) if attempt.record)
        failed = {clause for record in records for clause in given("fail", record)}
        return self._test(
            "screening",
            serial,
            lambda session, excused, seed: screen_unit(session, ask, excused, seed, failed),
        )

    def close(self) -> None:
        bench, self._bench = self._bench, None
        if bench:
            bench.close()

    def _known_good(self, serial: str) -> KnownGood:
        """The switches and probes that the last other unit to make contact showed to work.

        Few hands work every output line, so for those any recent unit will do.
        """
        recent = self._lot.latest_on(self._file.source.path.name, _ATTEMPTS_RECALLED)
        own: list[Record] = []
        others: list[Record] = []
        for attempt in recent:
            if attempt.record:
                (own if attempt.serial.casefold() == serial.casefold() else others).append(attempt.record)
        last = next((each.worked for each in others if not all(map(is_lcd_pin, each.worked))), ())
        lines = (name for each in others for name in each.worked if is_line_probe(name))
        pins = filter(is_lcd_pin, own[0].worked if own else ())
        return KnownGood(on_last_unit=frozenset({*last, *lines}), pins_at_last_seating=frozenset(pins))

    def _test(self, kind: Kind, serial: str, judge: Callable[[Session, Excused, int], Record]) -> Record:
        """The attempt is on record from its start, and its result is written in one transaction."""
        earlier = sum(attempt.record is not None for attempt in self._lot.attempts(serial))
        seed = zlib.crc32(serial.casefold().encode())
        if self._bench is None:
            self._bench = Bench(
                self._file.holding(serial, seed, bool(earlier)), self._device, EmulatorOptions()
            )
        self._bench.require_whole("a lot")
        self._bench.known_good = good = self._known_good(serial)
        with TemporaryDirectory() as folder:
            trace = Path(folder, "trace.jsonl")
            with Session.on_bench(self._bench) as session:
                attempt = self._lot.begin(kind, serial, self._operator, self._file.source.path.name)
                stamp = stamp_now()
                session.record_to(trace)
                [unit] = units_of(self._lot, kind, serial)
                record = replace(judge(session, unit.excused, seed + earlier), run=stamp)
                record = replace(record, worked=sorted(good.on_this_unit))
                record = with_frames(record, session.target.camera_jpeg)
            self._lot.finish(attempt, record, trace.read_bytes())
        if self._file.settings.virtual or unit.excused(record).outcome == "inconclusive":
            self.close()  # the next unit needs another virtual bench, or connections that have not failed
        [unit] = units_of(self._lot, kind, serial)
        return next(each.record for each in unit.judged if each.id == attempt and each.record)
