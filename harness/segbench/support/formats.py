"""Every file format that carries a version. tests/formats keeps a sample of each version for ever."""

import re
from dataclasses import dataclass
from pathlib import Path

from segbench.support.errors import InputError, quoted


@dataclass(frozen=True)
class Format:
    name: str
    version: int  # the newest; every earlier one is read too

    @property
    def tag(self) -> str:
        return f"segbench-{self.name}"

    @property
    def header(self) -> dict[str, object]:
        """What a JSON file of this format starts with."""
        return {"format": self.tag, "version": self.version}

    def check_version(self, version: object, path: Path | None = None, line: int | None = None) -> int:
        """Refuses a version that is newer than ours, absurd, or None for missing."""
        if version is None:
            cause = f"this {self.name} file has no version; add one, such as {self.version}"
        elif type(version) is not int or version < 1:
            cause = f"the version must be a whole number such as {self.version}, not {quoted(version)}"
        elif version > self.version:
            cause = (
                f"this {self.name} file has version {quoted(version)}, "
                f"which is newer than this segbench reads ({self.version}); upgrade segbench"
            )
        else:
            return version
        raise InputError(cause, path, line)

    def check_typed_version(self, typed: object, path: Path | None = None, line: int | None = None) -> int:
        """For a file that people type, where the number may come as text."""
        is_digits = isinstance(typed, str) and re.fullmatch(r"[0-9]{1,9}", typed)
        return self.check_version(int(str(typed)) if is_digits else typed, path, line)

    def check_header(self, content: object, path: Path | None = None) -> int:
        """Refuses decoded JSON that is not of this format, or whose version cannot be read."""
        if not isinstance(content, dict) or content.get("format") != self.tag:
            raise InputError(f'this is not a {self.name} file, which has "format": "{self.tag}"', path)
        return self.check_version(content.get("version"), path)


TRACE = Format("trace", 2)
SYMBOLS = Format("symbols", 1)
SCENARIO = Format("scenario", 1)
STATEMENTS = Format("statements", 1)
DEVICE = Format("device", 1)
GLASS = Format("glass", 1)
SOUNDS = Format("sounds", 1)
BOARD = Format("board", 1)
FAULTS = Format("faults", 1)
BENCH = Format("bench", 1)
LOT = Format("lot", 2)
RESULT = Format("result", 1)
SOAK = Format("soak", 1)
