"""A lot's records, in an SQLite file that several benches can write to. Nothing in it is ever replaced."""

import gzip
import json
import sqlite3
import zlib
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal

from segbench.report.result import record_from, result_content
from segbench.spec.record import Record
from segbench.support import formats
from segbench.support.errors import InputError
from segbench.support.invocation import Stamp, utc_now
from segbench.support.settings import is_file

Kind = Literal["qualification", "screening"]

_APPLICATION_ID = int.from_bytes(b"SGBL")
_PATIENCE = 60  # seconds, while another bench writes
# A lot gains this table with its first frame. Its version stays, since no reader needs the table.
_FRAMES = """CREATE TABLE IF NOT EXISTS frames (
    attempt INTEGER NOT NULL REFERENCES attempts, clause TEXT NOT NULL, jpeg BLOB NOT NULL
)"""
_ATTEMPTS = "SELECT id, kind, serial, number, operator, bench, started, record FROM attempts"


@dataclass(frozen=True)
class Attempt:
    id: int
    kind: Kind
    serial: str
    number: int
    operator: str
    bench: str
    started: str
    record: Record | None  # None if it never finished

    @property
    def labels(self) -> dict[str, str]:
        return {"serial": self.serial, "attempt": str(self.number), "operator": self.operator}


@dataclass(frozen=True)
class Waiver:
    serial: str
    clause: str
    name: str
    reason: str
    given: str
    attempt: int | None = None  # the id of the one whose failure was accepted; version 1 did not say
    bound: float | None = None


class LotFile:
    """A lot's attempts and waivers on disk. Give `device` to add to a lot, which creates it if need be."""

    def __init__(self, path: Path, device: str | None = None) -> None:
        self.path = path
        self._rows: dict[tuple[str, str], list[int]] = defaultdict(list)
        self._last_row: dict[str, int] = defaultdict(int)
        if device is None and not is_file(path):
            raise InputError("there is no such lot; `segbench lot screen` starts one", path)
        with self._transaction(writing=device is not None) as database:
            if device and not database.execute("SELECT 1 FROM sqlite_master").fetchone():
                _create(database, device)
            if database.execute("PRAGMA application_id").fetchone()[0] != _APPLICATION_ID:
                raise InputError("this is not a segbench lot", path)
            self._version(database)
            self.device: str = database.execute("SELECT device FROM lot").fetchone()[0]
        if device not in (None, self.device):
            raise InputError(f"this is a lot of {self.device}, not of {device}", path)

    def begin(self, kind: Kind, serial: str, operator: str, bench: str) -> int:
        with self._transaction(writing=True) as database:
            rows = self._of_serial(database, "attempts", "SELECT kind, serial FROM attempts", serial)
            earlier = [spelling for its_kind, spelling in rows if its_kind == kind]
            cursor = database.execute(
                "INSERT INTO attempts VALUES (NULL, ?, ?, ?, ?, ?, ?, NULL, NULL)",
                (kind, min(earlier, default=serial), len(earlier) + 1, operator, bench, utc_now()),
            )
        assert cursor.lastrowid
        return cursor.lastrowid

    def finish(self, attempt: int, record: Record, trace: bytes) -> None:
        instruments, packed = record.origin.get("instruments"), gzip.compress(trace, 6)
        rows: dict[str, Sequence[tuple[object, ...]]] = {
            "traces": [(packed,)],
            "instruments": list(instruments.items()) if isinstance(instruments, Mapping) else [],
            "clauses": [(result.clause.id, result.verdict) for result in record.clauses],
            "measurements": [(m.name, m.value, m.unit, m.low, m.high) for m in record.measurements],
            "frames": list(record.frames.items()),
        }
        with self._transaction(writing=True) as database:
            if record.frames:
                database.execute(_FRAMES)
            query = "UPDATE attempts SET verdict = ?, record = ? WHERE id = ?"
            database.execute(query, (record.outcome, json.dumps(result_content(record, {})), attempt))
            for table, entries in rows.items():
                for entry in entries:
                    database.execute(f"INSERT INTO {table} VALUES (?{', ?' * len(entry)})", (attempt, *entry))

    def waive(self, attempt: Attempt, clause: str, name: str, reason: str, bound: float | None) -> None:
        """Version 1 differs only in its waivers, so such a lot is upgraded here and nowhere else."""
        with self._transaction(writing=True) as database:
            if self._version(database) == 1:
                database.execute("ALTER TABLE waivers ADD COLUMN attempt INTEGER REFERENCES attempts")
                database.execute("ALTER TABLE waivers ADD COLUMN bound REAL")
                database.execute("PRAGMA user_version = 2")
            row = (attempt.serial, clause, name, reason, utc_now(), attempt.id, bound)
            database.execute("INSERT INTO waivers VALUES (?, ?, ?, ?, ?, ?, ?)", row)

    def attempts(self, serial: str | None = None) -> list[Attempt]:
        with self._transaction() as database:
            rows = self._of_serial(database, "attempts", _ATTEMPTS, serial)
        return [self._attempt(row) for row in rows]

    def latest_on(self, bench: str, count: int) -> list[Attempt]:
        """The last few that were finished with that bench file, newest first."""
        with self._transaction() as database:
            query = f"{_ATTEMPTS} WHERE bench = ? AND verdict IS NOT NULL ORDER BY id DESC LIMIT ?"
            rows = database.execute(query, (bench, count)).fetchall()
        return [self._attempt(row) for row in rows]

    def waivers(self, serial: str | None = None) -> list[Waiver]:
        with self._transaction() as database:
            return [
                Waiver(*row) for row in self._of_serial(database, "waivers", "SELECT * FROM waivers", serial)
            ]

    def trace(self, attempt: int) -> bytes:
        with self._transaction() as database:
            [packed] = database.execute("SELECT gzip FROM traces WHERE attempt = ?", (attempt,)).fetchone()
            return gzip.decompress(packed)

    def frames(self, attempt: int) -> dict[str, bytes]:
        with self._transaction() as database:
            if not database.execute("SELECT 1 FROM sqlite_master WHERE name = 'frames'").fetchone():
                return {}
            query = "SELECT clause, CAST(jpeg AS BLOB) FROM frames WHERE attempt = ?"
            return dict(database.execute(query, (attempt,)))

    def _version(self, database: sqlite3.Connection) -> int:
        return formats.LOT.check_version(database.execute("PRAGMA user_version").fetchone()[0], self.path)

    def _of_serial(
        self, database: sqlite3.Connection, table: str, query: str, serial: str | None
    ) -> list[Any]:
        """SQLite's own NOCASE knows only ASCII, so we keep the index. Rows are only ever added."""
        if serial is None:
            return database.execute(f"{query} ORDER BY rowid").fetchall()
        added = f"SELECT rowid, serial FROM {table} WHERE rowid > ? ORDER BY rowid"
        for row, spelling in database.execute(added, (self._last_row[table],)):
            self._rows[table, str.casefold(spelling)].append(row)
            self._last_row[table] = row
        rows = self._rows[table, serial.casefold()]
        return [database.execute(f"{query} WHERE rowid = ?", (row,)).fetchone() for row in rows]

    def _attempt(self, row: Sequence[Any]) -> Attempt:
        *facts, started, text = row
        record = self._record(text)
        if record and not record.run:  # older records have no date of their own
            record = replace(record, run=Stamp(started))
        return Attempt(*facts, started=started, record=record)  # type: ignore[misc]

    def _record(self, text: str | None) -> Record | None:
        if text is None:
            return None
        try:
            content = json.loads(text)
        except (ValueError, TypeError, RecursionError):
            raise self._damaged() from None
        return record_from(content, self.path)

    def _damaged(self) -> InputError:
        return InputError("a record in this lot is damaged; restore the file from a copy", self.path)

    @contextmanager
    def _transaction(self, writing: bool = False) -> Iterator[sqlite3.Connection]:
        """Short, so that no bench holds the file while it tests. WAL is not used: it fails on a share."""
        try:
            with closing(sqlite3.connect(self.path, timeout=_PATIENCE, isolation_level=None)) as database:
                database.execute("BEGIN IMMEDIATE" if writing else "BEGIN")
                yield database
                database.execute("COMMIT")
        except sqlite3.Error as error:
            raise InputError(f"cannot use it as a lot: {error}", self.path) from None
        except InputError:
            raise
        except (ValueError, TypeError, OSError, EOFError, zlib.error):
            raise self._damaged() from None


def _create(database: sqlite3.Connection, device: str) -> None:
    # `executescript` would commit first, and so let another bench in half way.
    for statement in Path(__file__).with_name("schema.sql").read_text("utf-8").split(";\n"):
        database.execute(statement)
    database.execute("INSERT INTO lot VALUES (?)", (device,))
    database.execute(f"PRAGMA application_id = {_APPLICATION_ID}")
    database.execute(f"PRAGMA user_version = {formats.LOT.version}")
