"""Builds the device of docs/brick-game.md as that page says, and edits its traces to break its clauses."""

import json
import re
import shutil
import subprocess
import sys
from functools import cache

from segbench.device.device import load_device
from segbench.trace.picture import bits, picture_of, union
from tests.campaigns.commands import quietly
from tests.outside import PEER, ROOT

PAGE, EXAMPLE = ROOT / "docs" / "brick-game.md", ROOT / "docs" / "examples" / "e88"


def build(folder):
    page = PAGE.read_text("utf-8")
    assert quietly("import", PEER / "assets" / "E88_8in1.brick", "-o", folder)[0] == 0
    glass, device = folder / "glass.toml", folder / "device.toml"
    names = dict(re.findall(r"`((?:digits|grid|lamp)\d+)` \| `(\w+)`", page))
    renamed = re.sub(r"(?m)^\w+", lambda name: names.get(name[0], name[0]), glass.read_text("utf-8"))
    glass.write_text(renamed, "utf-8")
    device.write_text(re.search(r"(?s)```toml\n(.*?)```", page)[1] + device.read_text("utf-8"), "utf-8")
    for file in EXAMPLE.glob("*.py"):
        shutil.copy(file, folder)
    return folder


def run_tests(folder, *options):
    """The exit status and the output."""
    command = [sys.executable, "-m", "pytest", "-q", folder.name, *map(str, options)]
    done = subprocess.run(command, cwd=folder.parent, capture_output=True, text=True, check=False)
    return done.returncode, done.stdout


def events_of(trace):
    return [json.loads(line) for line in trace.read_text("utf-8").splitlines()]


def swapped(one, other):
    keys = {one: other, other: one}
    return lambda event, glass: event | {"key": keys[event["key"]]} if event.get("key") in keys else event


def slowed(times):
    return lambda event, glass: event | {"t": event["t"] * times}


def stuck(label, lit):
    """The segments whose labels match, on any glass that is not blank."""

    def edit(event, glass):
        if not event.get("lcd", "").strip("0"):
            return event
        mask, (shown, _) = _segments(glass, label), bits(event["lcd"])
        return event | {"lcd": picture_of(shown | mask if lit else shown & ~mask, 0, len(event["lcd"]))}

    return edit


@cache
def _segments(glass, label):
    return union(1 << segment for segment, name in glass.labels.items() if re.fullmatch(label, name))


def silent(event, glass):
    return event | {"tone": 0} if "tone" in event else event


def without_a_score(event, glass):
    """Only its fixed zeros are left."""
    return stuck(r"digits\[[0-4]\].*", False)(event, glass)


def dark(event, glass):
    """Once the first ten seconds are over. The run is drawn out, as a player would wait for it to come on."""
    event = slowed(100)(event, glass)
    return event | {"lcd": "0" * len(event["lcd"])} if "lcd" in event and event["t"] > 1000 else event


# Each fault, and the clauses that must notice it.
FAULTS = {
    "pieces that hang for 3 s": (slowed(10), "fall.gravity"),
    "no score": (without_a_score, "line.scores line.points"),
    "a game that plays on under PAUSE": (stuck("pause", True), "pause.still pause.off"),
    "sound with the note out": (stuck("note", False), "sound.muted sound.on"),
    "a slow clock": (slowed(1.5), "power.auto-off fall.pace"),
    "LEFT for RIGHT": (swapped("LEFT", "RIGHT"), "move.left move.right menu.speed menu.level"),
    "DOWN for ROTATE": (swapped("DOWN", "ROTATE"), "move.down move.rotate menu.mode menu.direction"),
    "START for MUTE": (swapped("START", "MUTE"), "game.start pause.on sound.off"),
    "ON_OFF for LEFT": (swapped("ON_OFF", "LEFT"), "power.off"),
    "a unit that stays dark": (dark, "power.on"),
    "a row that is always full": (stuck(r"well\[19,.*", True), "line.goes land.stays"),
    "another piece under NEXT": (stuck(r"next\[1,.*", True), "next.comes"),
    "no sound": (silent, "sound.keys"),
}


def blamed(folder, events, edit):
    """The clauses that fail or are noted once each event has been edited."""
    (header, *rest), glass, trace = events, load_device(folder).glass, folder.parent / "edited.jsonl"
    edited = [header, *(edit(event, glass) for event in rest)]
    trace.write_text("".join(json.dumps(event) + "\n" for event in edited), "utf-8")
    result = json.loads(quietly("validate", folder, "--from-trace", trace, "--json")[1])
    return {clause["id"] for clause in result["clauses"] if clause["verdict"] in ("fail", "noted")}
