import json
from itertools import count

import pytest

from segbench import open_dut

GLASS = """
version = 1
segs = 8
coms = 4

[lamps]
alarm = "s3c0"
run = "s3c1"

[fonts.nibble]
strokes = "abcd"
glyphs = { a = "1", b = "2", ab = "3", c = "4", ac = "5", bc = "6", abc = "7", d = "8", ad = "9", bd = "0", abd = "-", cd = ".", acd = "E" }

[text]
score = [
    { font = "nibble", at = "s0c0 s0c1 s0c2 s0c3" },
    { font = "nibble", at = "s1c0 s1c1 s1c2 s1c3" },
    { font = "nibble", at = "s2c0 s2c1 s2c2 s2c3" },
]

[grids]
well = ["s4c0 s4c1 s4c2 s4c3", "s5c0 s5c1 s5c2 s5c3", "s6c0 s6c1 s6c2 s6c3"]
ring = ["- s7c0 -", "s7c1 s7c2 s7c3"]
"""  # noqa: E501
_NIBBLES = dict(zip(" 1234567890-.EX?", "0123456789abcdf?", strict=True))


class Toy:
    """A device that has only a glass, with recordings of it that are made by hand."""

    def __init__(self, folder):
        self.folder, self._numbers = folder, count()
        (folder / "glass.toml").write_text(GLASS)
        (folder / "device.toml").write_text(
            'version = 1\nname = "toy"\nglass = "glass.toml"\nkeys = ["UP"]\n'
        )

    @staticmethod
    def picture(score="0", well="..../..../....", lit=""):
        """In `score`, X is a pattern that the font lacks. A ? there, or as a row, was not probed."""
        lamps = ("alarm" in lit) + 2 * ("run" in lit)
        rows = [
            row if row == "?" else f"{int(row[::-1].replace('#', '1').replace('.', '0'), 2):x}"
            for row in well.split("/")
        ]
        return "".join([*map(_NIBBLES.get, score.rjust(3)), f"{lamps:x}", *rows, "1"])

    def trace(self, pictures, end=20, others=(), **probed):
        """`pictures` has the arguments of `picture`, or only the score, by time."""
        drawn = [
            {"t": t, "lcd": self.picture(**each) if isinstance(each, dict) else self.picture(each)}
            for t, each in pictures.items()
        ]
        events = sorted([{"t": 0, "power": True}, *drawn, *others], key=lambda event: event["t"])
        statement = {"keys": ["UP"], "tones": True, "batteries": True, "only_these_keys": True} | probed
        header = {"format": "segbench-trace", "version": 2, "target": "emulator", "probed": statement}
        path = self.folder / f"{next(self._numbers)}.jsonl"
        lines = [header, *events, {"t": end, "end": True, "counts": {}}]
        path.write_text("".join(json.dumps(line) + "\n" for line in lines))
        return path

    def open(self, pictures, **options):
        return open_dut(self.folder, from_trace=self.trace(pictures, **options))

    def play(self, text, pictures, **options):
        path = self.folder / f"{next(self._numbers)}.scenario"
        path.write_text(text, "utf-8")
        with self.open(pictures, **options) as dut:
            dut.play(path)


@pytest.fixture(scope="session")
def toy(tmp_path_factory):
    return Toy(tmp_path_factory.mktemp("toy"))
