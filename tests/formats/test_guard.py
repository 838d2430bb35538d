"""Keeps the samples as they were released, and keeps one for every version of every format.

A sample is never edited. To raise a format's version, save a sample under the same name in a new vN/,
test that it opens, and append its line from `sha256sum` to SHA256SUMS.
"""

import hashlib
import re
from pathlib import Path

import pytest

from ht1130 import snapshot
from segbench.support import formats

HERE = Path(__file__).parent
SAMPLES = {
    "trace": "trace.jsonl",
    "symbols": "rom/tally.sym",
    "scenario": "every_step.scenario",
    "device": "tally/device.toml",
    "glass": "tally/glass.toml",
    "sounds": "tally/sounds.toml",
    "board": "tally/board.toml",
    "faults": "tally/faults.toml",
    "statements": "learned/answers.txt",
    "bench": "benches/wired.toml",
    "lot": "lot.db",
    "result": "result.json",
    "soak": "soak/progress.json",
    "snapshot": "snapshot.json",
}
NEWEST = {each.name: each.version for each in vars(formats).values() if isinstance(each, formats.Format)}
NEWEST["snapshot"] = snapshot._VERSION  # the emulator cannot import the harness


def version_in(path):
    data = path.read_bytes()
    if data.startswith(b"SQLite format 3"):
        return int.from_bytes(data[60:64])  # its user_version
    return int(re.search(rb'\bversion"?[ :=]+([0-9]+)', data)[1])


@pytest.mark.parametrize("name", NEWEST)
def test_every_version_of_a_format_has_a_sample(name):
    assert name in SAMPLES, "a new format needs a sample, named in SAMPLES"
    versions = list(range(1, NEWEST[name] + 1))
    assert [version_in(HERE / f"v{version}" / SAMPLES[name]) for version in versions] == versions


def test_no_sample_is_edited_lost_or_unlisted():
    listed = dict(line.split(maxsplit=1)[::-1] for line in (HERE / "SHA256SUMS").read_text().splitlines())
    present = {
        path.relative_to(HERE).as_posix(): hashlib.sha256(path.read_bytes()).hexdigest()
        for path in HERE.glob("v[0-9]*/**/*")
        if path.is_file() and "__pycache__" not in path.parts
    }
    assert present == listed
