"""Glasses whose wiring the test knows and learn does not, and a person who says what they show."""

import json
import random

DIGITS = dict(
    zip("0123456789", "abcdef bc abdeg abcdg bcfg acdfg acdefg abc abcdefg abcdfg".split(), strict=True)  # noqa: SIM905
)
OTHER_DIGITS = DIGITS | {"6": "cdefg", "7": "abcf", "9": "abcfg"}


def picture_of(segments, digits=32):
    return f"{sum(1 << segment for segment in set(segments)):0{digits}x}"[::-1]


def permutation(seed, size=128):
    return random.Random(seed).sample(range(size), size)


class Glass:
    """Draws what it is told to, with seeded wiring. `fonts` has a font for each place of each field."""

    def __init__(self, lamps, fonts, seed, size=128):
        self.lamps, self.fonts, self.digits = lamps, fonts, size // 4
        parts = list(lamps) + [
            (name, index, stroke)
            for name, places in fonts.items()
            for index, font in enumerate(places)
            for stroke in sorted(set("".join(font.values())))
        ]
        assert len(parts) <= size
        self.segment = dict(zip(parts, permutation(seed, size), strict=False))

    def draw(self, lit, text):
        """`text` has a symbol, or a space, for each place of each field."""
        parts = list(lit) + [
            (name, index, stroke)
            for name, symbols in text.items()
            for index, symbol in enumerate(symbols)
            if symbol != " "
            for stroke in self.fonts[name][index][symbol]
        ]
        return picture_of((self.segment[part] for part in parts), self.digits)


def write_trace(path, pictures, coms=4):
    """`pictures` are pairs of a time and a picture."""
    lines = [{"format": "segbench-trace", "version": 1, "coms": coms}]
    lines += [{"t": t, "lcd": lcd} for t, lcd in pictures]
    path.write_text("".join(json.dumps(line) + "\n" for line in lines))
    return path


def write_notes(folder, looks, head="", coms=4):
    """A trace and its statements file, from pairs of a picture and what is said of it."""
    write_trace(folder / "seen.jsonl", [(t, picture) for t, (picture, _) in enumerate(looks)], coms)
    lines = [f"at {t}s: {text}" for t, (_, text) in enumerate(looks) if text]
    (folder / "notes.txt").write_text("\n".join([head, "from seen.jsonl", *lines]) + "\n", "utf-8")
    return folder / "notes.txt"


def misreadings(learned, picture, lit, text):
    """What the learned map claims of the picture that is not so. Saying that it cannot read is no error."""
    screen = learned.read(picture)
    wrong = [(name, screen.text[name]) for name in text if screen.text[name] not in (None, text[name])]
    undecided = {reason.split()[0] for reason in screen.unreadable}
    return wrong + sorted((screen.lit ^ set(lit)) - undecided)
