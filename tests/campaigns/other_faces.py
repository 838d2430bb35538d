"""Works out a first map for faces of other chips, and draws each, to be compared with the face by eye.

Run it from the checkout, with SEGBENCH_PEER set: python -m tests.campaigns.other_faces FOLDER
"""

import re
import sys
from pathlib import Path

from segbench.jobs.new_device.first_map import first_map
from segbench.jobs.new_device.labels import labelled_picture
from segbench.observe.lcd.artwork import ids_in
from segbench.observe.lcd.face import Face
from segbench.trace.picture import Panel
from tests.outside import PEER

FIRST = """Apollo18in1B0302 GA878 RadioShackStackChallenge TetrisNugget KotoKunekunetchyo MameTamagotch
TamagotchiP1 SMBNelsonic formel1 Pengo EpochMonsterPanic MiniClassicsSoccer"""
SECOND = """AnimestSpaceCobra DorayakiHouse DrSlumpAraleNchaBycha GakkenSoccer Gundam3in1 JumpingBoy
PowerFishing ZeldaNelsonic TomJerryPrank Apollo126in1B0202 AlienFever SpicaDArtagnan"""


def face_of(path: Path) -> Face:
    """Its pins are made up, since only the shapes matter."""
    ids = sorted({each for each in ids_in(path) if re.fullmatch(r"[0-9]+_[0-9]+", each)})
    return Face(Panel(len(ids) // 8 + 1, 8), path, {name: at for at, name in enumerate(ids)})


def main(folder: Path) -> None:
    assert PEER, "set SEGBENCH_PEER"
    folder.mkdir(parents=True, exist_ok=True)
    for name in f"{FIRST} {SECOND}".split():
        found = first_map(face_of(PEER / "assets" / f"{name}.svg"))
        (folder / f"{name}.png").write_bytes(labelled_picture(found))
        grids = (f"{len(rows)}x{len(rows[0])}" for rows in found.grids.values())
        print(f"{name}:", *map(found.form, found.text), *grids, f"{len(found.lamps)} lamps", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
