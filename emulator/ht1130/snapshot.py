"""Snapshots, and the form in which they are stored."""

import hashlib
import json
from collections.abc import Callable, Mapping
from typing import Any

from ht1130.models import model_named
from ht1130.named_state import check_state

_FORMAT, _VERSION = "segbench-snapshot", 1
_MAX_LENGTH = 100_000


def digest(content: object) -> str:
    """The same for any spacing of the JSON and any order of its keys."""
    return hashlib.sha256(json.dumps(content, sort_keys=True, separators=(",", ":")).encode()).hexdigest()


class Snapshot:
    """A chip's whole state, from `Chip.snapshot` or `Snapshot.from_json`, for `Chip.restore`.

    Later releases open what `to_json` and `pickle` write.
    """

    __module__ = "ht1130"  # pickles name the class by its public home

    def __init__(self, _chip: Mapping[str, Any], _state: Mapping[str, Any]) -> None:
        self._chip, self._state = _chip, _state

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Snapshot) and (self._chip, self._state) == (other._chip, other._state)

    def __hash__(self) -> int:
        return hash(digest(self._state))

    def __repr__(self) -> str:
        return f"<Snapshot of an {self._chip['model']} at clock {self._state['clock']}>"

    def __reduce__(self) -> tuple[Callable[[str], "Snapshot"], tuple[str]]:
        return Snapshot.from_json, (self.to_json(),)

    def to_json(self) -> str:
        content = {"format": _FORMAT, "version": _VERSION, "chip": self._chip, "state": self._state}
        return json.dumps(content | {"sha256": digest(content)}, indent=1) + "\n"

    @classmethod
    def from_json(cls, text: str | bytes) -> "Snapshot":
        """Raises `ValueError` if the text is not a snapshot, is damaged, or is of a newer version."""
        content = _envelope(text)
        try:
            if content.pop("sha256", None) != digest(content):
                raise ValueError("its checksum does not match")
            chip, state = content.get("chip"), content.get("state")
            if not isinstance(chip, dict) or not isinstance(state, dict):
                raise ValueError("it lacks its chip or its state")
            check_state(state, model_named(str(chip.get("model"))))
        except (ValueError, RecursionError) as error:
            raise ValueError(f"the snapshot is damaged: {error}") from None
        return cls(chip, state)

    def _state_for(self, chip: Mapping[str, Any]) -> Mapping[str, Any]:
        for name, ours in chip.items():
            if (theirs := self._chip.get(name)) != ours:
                difference = {
                    "rom_sha256": "another ROM",
                    "sound_sha256": "other sound options",
                }.get(name, f"{name} {theirs}, not {ours}")
                raise ValueError(f"the snapshot is of a chip with {difference}")
        return self._state


def _envelope(text: str | bytes) -> dict[str, Any]:
    if len(text) > _MAX_LENGTH:
        raise ValueError(f"this is not a snapshot: it is over {_MAX_LENGTH:,} characters")
    try:
        content = json.loads(text.removeprefix("\ufeff") if isinstance(text, str) else text)
    except (ValueError, RecursionError) as error:
        raise ValueError(f"the snapshot is damaged, or is not JSON: {error}") from None
    if not isinstance(content, dict) or content.get("format") != _FORMAT:
        raise ValueError(f"this is not a snapshot: its format is not {_FORMAT}")
    version = content.get("version")
    if type(version) is not int or version < 1:
        raise ValueError("the snapshot is damaged: its version must be a whole number from 1")
    if version > _VERSION:
        raise ValueError(
            f"the snapshot has version {version}, but this segbench reads up to {_VERSION}; upgrade segbench"
        )
    return content
