"""Learns a fuel pump's display from twenty real photographs, as a user would, and reads the others.

Run it from the checkout, with SEGBENCH_PHOTOS set: python -m tests.campaigns.pump_photos -o DIR
"""

import csv
import json
import subprocess
import sys
from argparse import ArgumentParser
from pathlib import Path

from tests.outside import NO_PHOTOS, PHOTOS

# What each shows, model-labelled. The data's own labels have only whole litres.
STATED = {
    "0086c28630535f9d722eed740f9ce3f8336ec432.jpg": "120.00",
    "05f3d4b586d92ba18b00dedd6dbe4a163f9ea1c1.jpg": "194.00",
    "0a07d2cff5beb0580bca191427e8cd6e1a0eb678.jpg": "256.01",
    "0c1979be441eb95a6f1c7aaba65edeefda5412a9.jpg": "22.54",
    "1046212bf9fd73fcd343e2f80886e92ebe4f7673.jpg": "42.90",
    "10edfb73d2b261b00e2f509ec36b05c4d6fab706.jpg": "114.02",
    "16059ed087ceb8a0d664934a78c414349bf9ac93.jpg": "52.01",
    "165679858cfc4cd754e71a14d0381bc94a521cba.jpg": "128.28",
    "1755d81d0bbd4be27d0389b6edf416ff50621d4f.jpg": "37.00",
    "1f27a79030d2b43055f03b2c77214f1c29681dcd.jpg": "150.00",
    "21e25ab0ed146f090ce70a747ce621c60ef263ef.jpg": "40.53",
    "26f0a94f2cb7b8637e3f5339799d5f4ba1029024.jpg": "98.00",
    "28feeee4d7e52d0ba5d2cee31c8886e57f574319.jpg": "165.01",
    "29d04b7a38c2d2005f07588f348296f396fe8614.jpg": "123.01",
    "2bf3406560e9dc92dbcb5b50291689e7ff858a80.jpg": "222.00",
    "2c07716d1d18e0d407cb113745689d5f9d45f307.jpg": "231.00",
    "32de75ac61ffc12b0a3c9a1e797682735c94f0b3.jpg": "66.54",
    "36c8f6a2971fa968f0eb9c75c27136ef2b1bf73f.jpg": "207.02",
    "3c823ec6e7a7405211c7d9281432a406929eff97.jpg": "95.02",
    "4155206a4bc1633ddfb2f0fd907dfd01d2e1616e.jpg": "37.90",
}
DECLARATIONS = ["digits litres 3", "digits hundredths 2"]

# The set, how its files' names begin, and whether they were open to us while the code was written.
PARTS = [
    ("HQ", "01234567", True),
    ("HQ", "89abcdef", False),
    ("MQ", "0", True),
    ("MQ", "123456789abcdef", False),
    ("LQ", "0", True),
    ("LQ", "123456789abcdef", False),
]
LEAST_READ = 0.85  # of the good photographs
AT_A_TIME = 50


def segbench(*arguments: object) -> subprocess.CompletedProcess:
    command = [sys.executable, "-m", "segbench", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", check=False)


def learn(folder: Path) -> None:
    lines = list(DECLARATIONS)
    for name, shown in STATED.items():
        litres, hundredths = shown.split(".")
        lines += ["", f"from {(PHOTOS / 'Datasets' / 'HQ_digital' / name).resolve()}"]
        lines.append(f"litres {litres}; hundredths {hundredths}")
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "notes.txt").write_text("\n".join(lines) + "\n", encoding="utf-8")
    run = segbench("learn", folder / "notes.txt", "-o", folder)
    print(run.stdout, flush=True)
    if run.returncode:
        sys.exit(run.stderr)


def labels(quality: str) -> dict[str, int]:
    """By those who gathered the photographs."""
    text = (PHOTOS / "Datasets" / f"{quality}_digital.csv").read_text(encoding="utf-8")
    return {row["image"]: int(row["used_liter"]) for row in csv.DictReader(text.splitlines(), delimiter=";")}


def read(photos: list[Path], device: Path) -> dict[str, dict[str, str | None]]:
    """The text fields of each, by its name."""
    texts = {}
    for start in range(0, len(photos), AT_A_TIME):
        run = segbench("decode", *photos[start : start + AT_A_TIME], "--device", device, "--json")
        stills = json.loads(run.stdout or "{}").get("stills")
        if stills is None:
            sys.exit(run.stderr or run.stdout)
        texts |= {Path(still["file"]).name: still["text"] for still in stills}
    return texts


def agrees(text: dict[str, str | None], label: int) -> bool:
    """A label is rounded either way."""
    litres = text["litres"].strip()
    return litres.isdigit() and label - int(litres) in ((0,) if text["hundredths"] == "00" else (0, 1))


def report(quality: str, initials: str, is_working: bool, device: Path) -> float:
    """Returns the share that was read."""
    labelled, folder = labels(quality), PHOTOS / "Datasets" / f"{quality}_digital"
    photos = sorted(each for each in folder.glob(f"[{initials}]*.jpg") if each.name not in STATED)
    texts = {name: text for name, text in read(photos, device).items() if text["litres"] is not None}
    differing = [
        name for name, text in texts.items() if name not in labelled or not agrees(text, labelled[name])
    ]
    share = len(texts) / max(1, len(photos))
    print(
        f"{quality}, {'working' if is_working else 'held out'}: {len(photos)} photographs, "
        f"{len(texts)} read ({share:.1%}), {len(photos) - len(texts)} declined; "
        f"{len(texts) - len(differing)} agree with the label, {len(differing)} differ",
        flush=True,
    )
    for name in differing:
        litres, hundredths = texts[name]["litres"], texts[name]["hundredths"] or "??"
        print(f"  {name}: read {litres}.{hundredths}, labelled {labelled.get(name, 'nothing')}")
    return share


def main() -> int:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("-o", "--output", type=Path, required=True, help="the folder for the device")
    parser.add_argument("--working", action="store_true", help="open none of the held-out photographs")
    parser.add_argument("--sets", nargs="*", choices=["HQ", "MQ", "LQ"], default=["HQ", "MQ", "LQ"])
    options = parser.parse_args()
    if PHOTOS is None:
        sys.exit(NO_PHOTOS)
    learn(options.output)
    too_few = False
    for quality, initials, is_working in PARTS:
        if quality in options.sets and (is_working or not options.working):
            share = report(quality, initials, is_working, options.output)
            too_few |= quality == "HQ" and share < LEAST_READ
    if options.sets:
        print("Look at each photograph that differs: some labels are wrong.")
    if too_few:
        print(f"FAIL: under {LEAST_READ:.0%} of the good photographs were read")
    return int(too_few)


if __name__ == "__main__":
    sys.exit(main())
