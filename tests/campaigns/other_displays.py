"""Learns made-up displays from stated photographs, and reads other photographs of each.

Run it from the checkout: python -m tests.campaigns.other_displays
"""

import sys
import tempfile
from argparse import ArgumentParser
from collections import Counter
from pathlib import Path
from random import Random

from segbench.camera.decoding import PhotoDecoding
from segbench.device.device import load_device
from segbench.jobs.learn.annotations import Annotations
from segbench.jobs.learn.job import learn_from
from segbench.support.errors import InputError
from tests.campaigns.typeset_products import FONTS, Product
from tests.made_up_displays import invented, write_notes

RENDERERS = {"drawn": invented, "typeset": Product}
READ = 6  # photographs of each display


def misstatement(display, screen, random):
    """The statement of that screen, with its last digit wrong."""
    name = next(iter(screen))
    last = random.choice([digit for digit in "0123456789" if digit != screen[name][-1]])
    return display.statement(screen | {name: "".join(screen[name][:-1]) + last})


def tried(display, seed: int, folder: Path) -> Counter:
    random = Random(seed)
    screens = [display.screen(random) for _ in range(random.choice([8, 12]))] + [None] * (seed % 3 == 0)
    misstated = {2: misstatement(display, screens[2], random)} if random.random() < 0.4 else {}
    annotations = Annotations(write_notes(folder, display, screens, misstated), None)
    try:
        annotations.read_file()
        report = learn_from(annotations, folder)
    except InputError as error:
        print(f"  refused: {error}")
        return Counter(refused=1)
    named = sum(each.startswith("photo2.") for each in report.left_out) if misstated else 0
    tally = Counter(learned=1, misstated=len(misstated), named=named, complete=int(not report.doubts))
    tally["good ones left out"] = len(report.left_out) - named
    screens = [display.screen(random) for _ in range(READ)]
    photos = [display.save(each, 100 + at, folder / f"new{at}") for at, each in enumerate(screens)]
    device = load_device(str(folder))
    pictures = PhotoDecoding(photos, device.name, device.face).events()
    for photo, screen, picture in zip(photos, screens, pictures, strict=False):
        read = device.glass.read(picture.lcd)
        unsure = {each.split()[0] for each in read.unreadable}
        for name, shown in screen.items():
            if isinstance(shown, bool):
                kind, value = "lamps", None if name in unsure else name in read.lit
            else:
                kind, shown = "rows", "".join(shown).replace(" ", "")
                value = read.text[name] and read.text[name].replace(" ", "")
            tally[f"{kind} {'declined' if value is None else 'read' if value == shown else 'WRONG'}"] += 1
            if value not in (None, shown):
                print(f"  {photo.name}: {name} is {shown}, but was read as {value}")
    return +tally


def main() -> int:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--renderers", nargs="*", choices=RENDERERS, default=list(RENDERERS))
    parser.add_argument("--seeds", nargs="*", type=int, default=range(1000, 1016))
    parser.add_argument("--keep", type=Path, help="a folder in which to leave the photographs and devices")
    options = parser.parse_args()
    if "typeset" in options.renderers and not FONTS.is_dir():
        sys.exit("install the DSEG fonts: apt install fonts-dseg")
    failed = False
    for renderer in options.renderers:
        total = Counter()
        for seed in options.seeds:
            with tempfile.TemporaryDirectory() as scratch:
                folder = (options.keep or Path(scratch)) / f"{renderer}{seed}"
                folder.mkdir(parents=True, exist_ok=True)
                display = RENDERERS[renderer](seed)
                print(f"{renderer} {seed}: {display}", flush=True)
                total += (tally := tried(display, seed, folder))
                print(f"  {dict(tally)}", flush=True)
        print(f"{renderer}, in all: {dict(sorted(total.items()))}")
        failed |= bool(total["rows WRONG"] or total["lamps WRONG"] or total["named"] < total["misstated"])
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
