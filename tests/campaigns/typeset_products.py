"""Household products whose digits are set in the DSEG fonts, and their photographs as phones save them.

This shares nothing with `made_up_displays`: the shapes are other people's, and Pillow does the drawing.
"""

from pathlib import Path
from random import Random

import numpy as np
from PIL import Image, ImageChops, ImageDraw, ImageFilter, ImageFont
from pillow_heif import register_heif_opener

FONTS = Path("/usr/share/fonts/truetype/dseg")
_MARGIN = 260  # of the case, round the window
_EXIF_TURNS = {3: Image.Transpose.ROTATE_180, 6: Image.Transpose.ROTATE_90, 8: Image.Transpose.ROTATE_270}


def _clock(random, hours):
    return f"{random.randint(1, hours)}:{random.randrange(60):02}"


def _volts(random):
    digits, point = f"{random.randrange(2000):04}", random.randint(1, 3)
    return random.choice(["", "-"]) + digits[0].strip("0") + f"{digits[1:point]}.{digits[point:]}"


# Each has its rows, as name, form, size and what it may show; and its groups of legends, of which one is lit.
KINDS = {
    "scale": (
        [("weight", "8888.8", 1, lambda r: f"{r.uniform(0, r.choice([99, 2999])):.1f}")],
        [("kg", "lb"), ("tare", "")],
    ),
    "meter": ([("volts", "-1.8.8.8", 1, _volts)], [("ac", "dc"), ("auto", "")]),
    "clock": ([("time", "18:88", 1, lambda r: _clock(r, 12))], [("am", "pm")]),
    "thermometer": (
        [
            ("inside", "-88.8", 1, lambda r: f"{r.uniform(-30, 60):.1f}"),
            ("humidity", "88", 0.55, lambda r: str(r.randint(10, 99))),
        ],
        [("max", "min", "")],
    ),
    "counter": ([("count", "888888", 0.8, lambda r: str(r.randrange(r.choice([900, 19000]))))], []),
    "timer": (
        [
            ("left", "88:88", 1, lambda r: _clock(r, 23)),
            ("laps", "888", 0.5, lambda r: str(r.randrange(300))),
        ],
        [("run", "")],
    ),
    "freezer": ([("degrees", "888", 1, lambda r: str(r.randint(-40, 40)))], []),
    "monitor": (
        [
            ("high", "888", 0.9, lambda r: str(r.randint(90, 210))),
            ("low", "888", 0.9, lambda r: str(r.randint(50, 120))),
            ("pulse", "188", 0.55, lambda r: str(r.randint(45, 160))),
        ],
        [],
    ),
}


class Product:
    def __init__(self, seed: int) -> None:
        random = Random(seed)
        self.kind = list(KINDS)[seed % len(KINDS)]
        self.rows, self._legends = KINDS[self.kind]
        self.lamps = [name for group in self._legends for name in group if name]
        self._font = random.choice(sorted(FONTS.glob("DSEG7[CM]*.ttf")))
        self._glass, self._ink = random.choice(
            [("#a9b59c", "#1d231f"), ("#c4c8c0", "#33363a"), ("#f0a030", "#301800")] * 2
            + [("#1c2cb0", "#e8f0ff"), ("#140a0a", "#ff3820"), ("#101010", "#ffffff")]
        )
        self._has_window = random.random() < 0.75
        self._case = random.choice(["#f2f2ee", "#26282c", "#c8a018", "#8c9096"])
        self._ghost, self._cast = random.uniform(0, 0.1), random.choice([0, 0.2])
        self._sway, self._fill = random.choice([0.3, 1, 1]), random.uniform(0.35, 0.7)
        self._tops = np.cumsum([75 if self.lamps else 30] + [150 * row[2] + 28 for row in self.rows])
        self._size = round(max(self._width(row) for row in self.rows)) + 70, round(self._tops[-1])

    def __str__(self) -> str:
        window = "" if self._has_window else ", no window"
        return f"{self.kind} in {self._font.stem}, {self._ink} on {self._glass}{window}"

    def declarations(self):
        lamps = [f"lamps {', '.join(self.lamps)},"] if self.lamps else []
        return [*(f"digits {name} {form}" for name, form, *_ in self.rows), *lamps]

    def screen(self, random):
        lit = [random.choice(group) for group in self._legends]
        return {row[0]: row[3](random) for row in self.rows} | {name: name in lit for name in self.lamps}

    def statement(self, screen):
        if screen is None:
            return "all segments on"
        lit = ", ".join(name for name in self.lamps if screen[name]) or "none"
        return "; ".join(
            [f"{row[0]} {screen[row[0]]}" for row in self.rows] + [f"lit {lit}"] * bool(self.lamps)
        )

    def save(self, screen, seed: int, stem: Path) -> Path:
        random = Random(seed)
        image = self._photograph(screen, random)
        path = stem.with_suffix(random.choice([".jpg"] * 6 + [".png", ".heic"]))
        exif = Image.Exif()
        if path.suffix == ".jpg" and (turn := random.choice([None, None, *_EXIF_TURNS])):
            image, exif[0x0112] = image.transpose(_EXIF_TURNS[turn]), turn
        register_heif_opener()
        quickly = {"compress_level": 1, "enc_params": {"preset": "ultrafast"}}
        image.save(path, exif=exif, quality=random.randint(60, 90), **quickly)
        return path

    def _typeface(self, size):
        return ImageFont.truetype(self._font, round(150 * size))

    def _width(self, row):
        return self._typeface(row[2]).getlength(row[1])

    def _lit(self, screen):
        image = Image.new("L", self._size)
        draw = ImageDraw.Draw(image)
        for row, top in zip(self.rows, self._tops, strict=False):
            name, form, size, _ = row
            font, x, left = self._typeface(size), self._size[0] - 35, screen[name] if screen else form
            is_negative = form[0] == "-" and left[0] == "-"
            left = left[is_negative:]
            for place in reversed(form):
                x -= font.getlength(place)
                if place == "-":
                    draw.text((x, top), "-" * is_negative, 255, font)
                elif left and place in ("8", left[-1]):
                    draw.text((x, top), left[-1], 255, font)
                    left = left[:-1]
        for at, name in enumerate(self.lamps):
            if not screen or screen[name]:
                font = ImageFont.load_default(30)
                draw.text((30 + 92 * at, 18), name.upper(), 255, font, stroke_width=1)
        return image

    def _front(self, screen, random):
        lit = Image.blend(self._lit(screen), self._lit(None), self._ghost)
        lit = ImageChops.offset(lit, *(round(random.gauss(0, 3 * self._sway)) for _ in "xy"))
        shadow = ImageChops.offset(lit, random.randint(-4, 4), 4).filter(ImageFilter.BoxBlur(2))
        glass = Image.new("RGB", self._size, self._glass)
        glass.paste("black", mask=shadow.point(lambda each: each * self._cast))
        glass.paste(self._ink, mask=lit)
        width, height = self._size
        case = self._case if self._has_window else self._glass
        front = Image.new("RGB", (width + 2 * _MARGIN, height + 2 * _MARGIN), case)
        draw, box = ImageDraw.Draw(front), np.array([0, 0, width, height]) + _MARGIN
        if self._has_window:
            draw.rounded_rectangle(np.add(box, [-9, -9, 9, 9]).tolist(), 14, "#44464a")
        front.paste(glass, (_MARGIN, _MARGIN))
        draw.text((_MARGIN, _MARGIN - 90), f"Nordic {self.kind}", "#607080", ImageFont.load_default(44))
        draw.rounded_rectangle([box[2] - 150, box[3] + 60, box[2], box[3] + 120], 25, "#607080")
        return front

    def _photograph(self, screen, random):
        front = self._front(screen, random)
        size = random.choice([(1024, 768), (1280, 720), (768, 1024), (800, 600)])
        scale = self._fill * min(np.divide(size, self._size)) * (1 + self._sway * random.uniform(-0.2, 0.2))
        turn, tilt_x, tilt_y, x, y = (self._sway * random.uniform(-1, 1) for _ in range(5))
        cos, sin = np.cos(0.15 * turn) / scale, np.sin(0.15 * turn) / scale
        view = np.array(
            [[cos, -sin, 0], [sin, cos, 0], [0.25 * tilt_x / size[0], 0.25 * tilt_y / size[1], 1]]
        )
        to_middle = np.array(
            [[1, 0, -size[0] * (0.5 + x / 15)], [0, 1, -size[1] * (0.5 + y / 15)], [0, 0, 1]]
        )
        pose = np.array([[1, 0, front.width / 2], [0, 1, front.height / 2], [0, 0, 1]]) @ view @ to_middle
        terms = tuple((pose / pose[2, 2]).ravel()[:8])
        image = front.filter(ImageFilter.GaussianBlur(random.uniform(0.5, 1.2) / float(scale))).transform(
            size, Image.Transform.PERSPECTIVE, terms, Image.Resampling.BILINEAR, fillcolor="#5a4632"
        )
        across, down = np.meshgrid(
            *(np.linspace(-1, 1, each, dtype=np.float32) for each in size), sparse=True
        )
        light = random.uniform(0.55, 1) * (1 + 0.25 * (tilt_y * across + turn * down))
        spot = (across - random.uniform(-1, 1)) ** 2 + (down - random.uniform(-1, 1)) ** 2
        grain = np.random.default_rng(random.randrange(999)).standard_normal(size[::-1], np.float32)
        extra = random.uniform(0, 70) * np.exp(-12 * spot) + 3 * grain
        return Image.fromarray(np.uint8(np.clip(image * light[..., None] + extra[..., None], 0, 255)))
