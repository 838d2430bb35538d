"""Drives BrickEmuPy's CPU core, from the checkout that SEGBENCH_PEER names, with no window."""

import importlib
import json
import os
import sys
from pathlib import Path
from types import SimpleNamespace


def checkout():
    if not os.environ.get("SEGBENCH_PEER"):
        sys.exit("Set SEGBENCH_PEER to a checkout of github.com/azya52/BrickEmuPy.")
    return Path(os.environ["SEGBENCH_PEER"]).resolve()


def brick_path(name):
    return checkout() / "assets" / f"{name}.brick"


def peer_core(name, **mask_options):
    """The core of a .brick device, and that device's description."""
    root = checkout()
    sys.path.insert(0, str(root))
    try:
        cores, wiring = importlib.import_module("cores"), importlib.import_module("interconnect")
    finally:
        sys.path.remove(str(root))
    brick = json.loads(brick_path(name).read_text())
    mask = brick["mask_options"] | mask_options
    for option in ("rom_path", "sound_rom_path"):
        mask[option] = str(root / mask[option])
    silence = SimpleNamespace(audio_handler=lambda channel, data: None)
    return cores.cores_map[brick["core"]]["core"](mask, brick["clock"], wiring.Interconnect(silence)), brick
