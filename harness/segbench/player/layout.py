"""What a page is told once: the face, the keys and the clauses."""

import re
import string
from collections.abc import Sequence

from segbench.player.scripts import PlayOptions
from segbench.player.unit import PlayedUnit
from segbench.render.viewer.page import segment_texts

_ARROWS = {
    "left": "ArrowLeft",
    "right": "ArrowRight",
    "up": "ArrowUp",
    "down": "ArrowDown",
    "rotate": "ArrowUp",
}
_UNDER_THE_DIGITS = dict(zip("1234567890", "qwertyuiop", strict=True))  # for a second keypad


def shortcuts(keys: Sequence[str]) -> dict[str, str]:
    """For each key, one of the keyboard's, as a browser names it. A reset is too costly to hit by chance."""
    chosen: dict[str, str] = {}
    names = {key: re.sub(r"^(btn|p\d_)", "", key.lower()) for key in keys if "reset" not in key.lower()}

    def offer(key: str, *candidates: str) -> None:
        free = [each for each in candidates if each and each not in chosen.values()]
        if free and key not in chosen:
            chosen[key] = free[0]

    for key, name in names.items():
        digit = name[-1:] if name[-1:] in _UNDER_THE_DIGITS else ""
        offer(key, _ARROWS.get(name, ""), digit, _UNDER_THE_DIGITS.get(digit, ""))
    for key in sorted(names, key=lambda key: "_" in key):  # PLAY has a better claim to P than PAIR_UP has
        offer(key, *re.findall("[a-z]", names[key])[:1])
    for key, name in names.items():
        offer(key, *re.findall("[a-z]", name), *string.ascii_lowercase)
    return chosen


def layout_of(setup: PlayOptions, unit: PlayedUnit) -> dict[str, object]:
    device, origin, keyboard = setup.device, unit.session.target.origin, shortcuts(unit.keys)
    panel = device.face.panel
    return {
        "name": device.name,
        "about": f"on the bench {origin['bench']}"
        if setup.bench
        else f"on the emulator, seed {origin['seed']}",
        "emulated": not setup.bench,
        "face": device.face.for_page(),
        "segments": segment_texts(device.face, device),
        "segmentNames": {segment: panel.name(segment) for segment in panel.segments},
        "grids": list(device.glass.grids) if device.glass else [],
        "keys": [
            {
                "name": key,
                "shortcut": keyboard.get(key),
                "aliases": [alias for alias, named in device.aliases.items() if named == key],
                "isSwitch": key in unit.clauses.switches,
            }
            for key in unit.keys
        ],
        "clauses": unit.clauses.texts(),
    }
