"""Files that are not ours: the reference folder beside the checkout, and BrickEmuPy."""

import gzip
import json
import os
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
VECTORS = ROOT.parent / "shared" / "vectors"
PEER = Path(os.environ["SEGBENCH_PEER"]) if os.environ.get("SEGBENCH_PEER") else None
DUMPS = [
    "GA888",
    "Keychain55in1",
    "KeychainPinBall",
    "E23PlusMarkII96in1",
    "E88_8in1",
    "SpaceIntruderTK150I",
    "MickeyVGS",
]

needs_vectors = pytest.mark.skipif(
    not VECTORS.is_dir(), reason="the CPU vectors are not in ../shared/vectors"
)
needs_peer = pytest.mark.skipif(PEER is None, reason="set SEGBENCH_PEER to a checkout of azya52/BrickEmuPy")


def needs_tool(remedy):
    """The remedy is None if nothing is missing. CI installs every tool, so there nothing is skipped."""
    return pytest.mark.skipif(bool(remedy) and not os.environ.get("CI"), reason=remedy or "")


def needs_program(name):
    return needs_tool(None if shutil.which(name) else f"install {name} (on Debian: apt install {name})")


def vectors(name):
    with gzip.open(VECTORS / f"{name}.jsonl.gz", "rt") as lines:
        return [json.loads(line) for line in lines]
