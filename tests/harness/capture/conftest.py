import json

import numpy as np
import pytest

from segbench.cli import run_command
from tests.fixtures.captures.writers import write_sr
from tests.harness.capture.synth import lcd_text, random_pictures, sampled


@pytest.fixture(scope="session")
def tour(tmp_path_factory):
    path = tmp_path_factory.mktemp("tour") / "tour.jsonl"
    assert run_command(["run", "ht113ra", "--trace", str(path)]) == 0
    return path


@pytest.fixture
def simulate():
    """Gives a rig's samples and the pictures in them. `off_at` puts a power-off among those."""

    def run(rig, count=4, seed=0, off_at=None):
        random = np.random.default_rng(seed)
        pictures = random_pictures(rig, count, random)
        if off_at is not None:
            pictures.insert(off_at, None)
        return sampled(rig, pictures, random), [lcd_text(picture, rig) for picture in pictures]

    return run


@pytest.fixture
def decode(cli, tmp_path):
    """Decodes a table of samples with the command, and gives its JSON with the pictures as `lcds`."""

    def run(rig, table, *options, names=None, write=write_sr):
        done = cli(
            "decode", write(tmp_path / "capture", names or rig.names, table, rig.rate), "--json", *options
        )
        assert done.status == 0, done.err
        result = json.loads(done.out)
        return {**result["passes"][0], "lcds": [picture["lcd"] for picture in result["pictures"]]}

    return run
