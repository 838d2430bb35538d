import os
import shutil
import subprocess
import sys
from pathlib import Path

import ht1130

LOAD = """
from pathlib import Path
from ht1130.models import MODELS
from segbench.emulation.firmware import load_firmware
load_firmware(Path("game.asm"), MODELS["ht1130"])
"""


def test_a_rom_is_assembled_again_after_an_upgrade_but_not_after_a_fresh_install(tmp_path):
    installed, cache = tmp_path / "ht1130", tmp_path / "cache"  # the working folder comes first on the path
    shutil.copytree(Path(ht1130.__file__).parent, installed, ignore=shutil.ignore_patterns("__pycache__"))
    (tmp_path / "game.asm").write_text("HALT\n")

    def entries():
        env = os.environ | {"SEGBENCH_CACHE": str(cache)}
        subprocess.run([sys.executable, "-c", LOAD], cwd=tmp_path, env=env, check=True)
        return len(list(cache.iterdir()))

    assert entries() == 1
    (installed / "isa.py").touch()
    assert entries() == 1
    with (installed / "isa.py").open("a") as file:
        file.write("# changed\n")
    assert entries() == 2
