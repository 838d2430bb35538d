"""Which units of a soak have been played, and their totals. Both are saved in one step, so they agree."""

import hashlib
import json
from dataclasses import dataclass, field
from pathlib import Path

from pydantic import TypeAdapter

from segbench.jobs.soak.plan import Corner, Plan, PlannedUnit
from segbench.jobs.soak.playing import Subject
from segbench.jobs.soak.totals import Totals
from segbench.report.kinds import JOURNAL_FILE
from segbench.support import formats
from segbench.support.errors import InputError
from segbench.support.files import write_file
from segbench.support.settings import SettingsFile, is_file


@dataclass(frozen=True)
class SoakIdentity:
    """Two soaks that agree in these play the same hands, as far as the shorter goes."""

    device: str
    device_files: str
    rom_sha256: str
    seed: int
    corners: list[Corner]

    @classmethod
    def of(cls, subject: Subject, plan: Plan) -> "SoakIdentity":
        device, rom = subject.device, subject.firmware.sha256
        return cls(device.open().name, device.files, rom, plan.seed, list(plan.corners))

    def difference_from(self, other: "SoakIdentity") -> str | None:
        differences = {
            f"of {self.device}": self.device != other.device,
            "of this device before its files were changed": self.device_files != other.device_files,
            "of another ROM": self.rom_sha256 != other.rom_sha256,
            f"with seed {self.seed}": self.seed != other.seed,
            "with other clocks or supplies": self.corners != other.corners,
        }
        return next((text for text, differs in differences.items() if differs), None)


@dataclass
class LastUnit:
    """Kept apart, since a longer soak plays it again to its full length."""

    number: int
    hands: int
    totals: Totals


@dataclass
class Journal:
    """A soak's progress on disk, from which it can be resumed."""

    identity: SoakIdentity
    builds: list[str] = field(default_factory=list)  # those of segbench that have played in it
    played_below: int = 0
    played_above: list[int] = field(default_factory=list)  # finished out of turn
    reach: int = 0  # the hands that it takes to include every whole unit played
    whole_units: Totals = field(default_factory=Totals)
    last_unit: LastUnit | None = None

    def has(self, unit: PlannedUnit) -> bool:
        if unit.cut_short:
            return self.last_unit is not None
        return unit.number < self.played_below or unit.number in self.played_above

    def add(self, unit: PlannedUnit, totals: Totals, build: str) -> None:
        assert not self.has(unit)
        self.builds = sorted({*self.builds, build})
        if unit.cut_short:
            self.last_unit = LastUnit(unit.number, unit.hands, totals)
            return
        self.whole_units.add(totals)
        self.reach = max(self.reach, unit.hands_before + unit.hands)
        self.played_above.append(unit.number)
        while self.played_below in self.played_above:
            self.played_above.remove(self.played_below)
            self.played_below += 1

    def totals(self) -> Totals:
        totals = Totals()
        totals.add(self.whole_units)
        if self.last_unit:
            totals.add(self.last_unit.totals)
        return totals

    def save(self, folder: Path) -> None:
        content = {**formats.SOAK.header, **_JOURNALS.dump_python(self, mode="json")}
        content["checksum"] = _checksum(content)
        write_file(folder / JOURNAL_FILE, json.dumps(content, indent=1) + "\n")


_JOURNALS = TypeAdapter(Journal)


def read_journal(path: Path) -> Journal:
    content = SettingsFile(path).load_json()
    formats.SOAK.check_header(content, path)
    if content.pop("checksum", None) != _checksum(content):
        raise InputError(
            "this record of a soak was edited or damaged; delete its folder to start again", path
        )
    return _JOURNALS.validate_python(content)


def _checksum(content: dict[str, object]) -> str:
    """A wrong count here would pass hands that were never played."""
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()[:16]


def open_journal(folder: Path, identity: SoakIdentity, plan: Plan) -> Journal:
    """The folder's, if it has one that this plan can go on from, or else an empty one."""
    if not is_file(folder / JOURNAL_FILE):
        return Journal(identity)
    journal = read_journal(folder / JOURNAL_FILE)
    if difference := journal.identity.difference_from(identity):
        raise InputError(
            f"this folder holds a soak {difference}; give --report another, or delete it", folder
        )
    if journal.reach > plan.hands:
        cause = f"the soak in this folder has already gone as far as hand {journal.reach:,}"
        raise InputError(f"{cause}; ask for at least that many, or give --report another folder", folder)
    if last := journal.last_unit:
        planned = plan.unit(last.number)
        if planned is None or planned.hands != last.hands:
            journal.last_unit = None
    return journal
