"""Glasses whose wiring the test knows and learn does not, and a person who says what they show."""

import json
import random
from functools import cache

from segbench.device.device import load_device
from segbench.dut.session import Session
from segbench.emulation.target import EmulatorOptions
from segbench.trace.events import Picture
from segbench.trace.picture import bits

STOCK = load_device("ht113ra")
PLACES = [f"card{number}" for number in range(1, 6)]
DIGITS = dict(
    zip("0123456789", "abcdef bc abdeg abcdg bcfg acdfg acdefg abc abcdefg abcdfg".split(), strict=True)  # noqa: SIM905
)
OTHER_DIGITS = DIGITS | {"6": "cdefg", "7": "abcf", "9": "abcfg"}


def picture_of(segments, digits=32):
    return f"{sum(1 << segment for segment in set(segments)):0{digits}x}"[::-1]


def permutation(seed, size=128):
    return random.Random(seed).sample(range(size), size)


def shuffled(picture, order):
    lit, _ = bits(picture)
    return picture_of(new for old, new in enumerate(order) if lit >> old & 1)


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


def stranger(seed):
    """An HT113RA with other digits, letters and ranks, whose covered card is three bars and no suit."""
    digit = OTHER_DIGITS | {"b": "cdefg", "E": "adefg", "t": "efg", "L": "def", "6": "acdefg"}
    rank = {symbol: OTHER_DIGITS[symbol] for symbol in "23456789"}
    rank |= {"A": "abcefg", "10": "abcdefx", "J": "bcd", "Q": "abcfgy", "K": "efxy", "XX": "adg"}
    suit = {"S": "s", "H": "h", "D": "d", "C": "c", "XX": ""}
    glass = Glass(STOCK.glass.lamps, {"readout": [digit] * 6} | dict.fromkeys(PLACES, (rank, suit)), seed)

    def redraw(picture):
        screen = STOCK.glass.read(picture)
        cards = {name: screen.text[name] for name in PLACES if screen.text[name]}
        text = {name: (card, card) if card == "XX" else (card[:-1], card[-1]) for name, card in cards.items()}
        return glass.draw(screen.lit, text | {"readout": screen.text["readout"].rjust(6)})

    return redraw


def described(picture):
    """What a person would type on seeing this picture of the stock glass."""
    screen = STOCK.glass.read(picture)
    cards = " ".join(screen.text[name] or "--" for name in PLACES)
    lamps = " ".join(sorted(screen.lit)) or "none"
    return f"readout {screen.text['readout'] or 'blank'}; cards {cards}; lit {lamps}"


@cache
def play(seed, presses=700):
    """The pictures of both games played at random, with no stacking."""
    choice, pictures = random.Random(seed).choice, []
    keys = ["DEAL", "DEAL", "DEAL", "GAME", "KEY1", "KEY2", "KEY3", "KEY4", "KEY4", "KEY5", "KEY5"]
    with Session.emulated(STOCK, EmulatorOptions(seed=seed)) as session:
        session.listen(lambda event: isinstance(event, Picture) and pictures.append(event))
        for _ in range(presses):
            # Left to chance, BIG/SMALL would come up in some runs and not in others.
            session.press(choice(["DOUBLE", "DOUBLE", "TAKE"] if session.fields["screen"] == "won" else keys))
            session.wait(choice([0.3, 1.5]))
    return pictures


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
