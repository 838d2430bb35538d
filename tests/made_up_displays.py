"""Displays of products that do not exist, and photographs of them. They share no code with the product."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from random import Random

import cv2
import numpy as np

SHAPES = dict(
    zip(
        "012345689 ",
        ["abcdef", "bc", "abdeg", "abcdg", "bcfg", "acdfg", "cdefg", "abcdefg", "abcfg", ""],
        strict=True,
    )
)
SHAPES |= {"7": "abc", "E": "adefg", "r": "eg"}
TAILS = {"6": "a", "7": "f", "9": "d"}


@dataclass(frozen=True)
class Row:
    name: str
    form: str  # as declared, such as -188.8
    x: float
    y: float
    height: float
    width: float = 0.55  # these are shares of the height
    gap: float = 0.25
    stroke: float = 0.12
    slant: float = 0.0
    last: float = 1.0  # the size of the digits after the point
    longest: int = 9  # how many digits are ever lit

    def shapes(self, style):
        """For each place, the polygons of each stroke."""
        x, height, bottom = self.x, self.height, self.y + self.height
        for form in self.form:
            w, t = self.width * height, self.stroke * height
            if form in "18":
                strokes = {key: [each] for key, each in _digit(w, height, t, style).items()}
                shift, step = (t - w, t) if form == "1" else (0, w)
                step += self.gap * height
            elif form == "-":
                strokes, shift, step = {"a": [_box(0, (height - t) / 2, 0.7 * w, t)]}, 0, w
            else:
                tops = [height - t] if form == "." else [0.27 * height, 0.65 * height]
                strokes, shift, step = (
                    {"a": [_box(0, top, t, t) for top in tops]},
                    -0.3 * self.gap * height,
                    t,
                )
                step += (form == ":") * 0.3 * self.gap * height
            lean = np.array([[1, 0], [-self.slant, 1]])
            yield {
                key: [(each - (0, height)) @ lean + (x + shift, bottom) for each in polygons]
                for key, polygons in strokes.items()
            }
            x += step
            height *= self.last if form == "." else 1

    def value(self, random):
        """A character for each place."""
        digits = [at for at, form in enumerate(self.form) if form in "18"]
        first = digits[-random.randint(1, min(self.longest, len(digits)))]
        points = [at for at, form in enumerate(self.form) if form in ".:"]
        point = random.choice(points) if points else None
        first = min(first, point - 1) if points else first
        characters = []
        for at, form in enumerate(self.form):
            if form == "8":
                characters.append(random.choice("0123456789"[at == first :]) if at >= first else " ")
            else:
                lit = {"-": random.random() < 0.4, "1": first == at}.get(form, at == point)
                characters.append(form if lit else "")
        return characters


@dataclass(frozen=True)
class Display:
    size: tuple[int, int]  # of the window
    rows: tuple[Row, ...]
    lamps: dict = field(default_factory=dict)  # x, y and height, by name; `battery` and `dot` are signs
    printed: dict = field(default_factory=dict)
    style: str = "pointed"
    tails: str = "69"
    glass: tuple = (150, 175, 160)
    ink: tuple = (35, 35, 30)
    case: tuple = (60, 55, 50)
    bezel: tuple | None = None
    rounded: int = 0
    ghost: float = 0.05
    # The photographs:
    sway: float = 1.0
    parallax: float = 0.03
    light: float = 1.0
    noise: float = 3.0
    blur: float = 0.8
    reflection: float = 15.0
    fill: float = 0.55
    frame: tuple[int, int] = (800, 600)

    def __str__(self):
        return f"{' and '.join(row.form for row in self.rows)}, {self.style}, {self.ink} on {self.glass}"

    def declarations(self):
        lamps = [f"lamps {', '.join(self.lamps)},"] if self.lamps else []
        return [*(f"digits {row.name} {row.form}" for row in self.rows), *lamps]

    def screen(self, random):
        rows = {row.name: row.value(random) for row in self.rows}
        return rows | {name: random.random() < 0.5 for name in self.lamps}

    def statement(self, screen):
        if screen is None:
            return "all segments on"
        parts = [f'{row.name} "{"".join(screen[row.name])}"' for row in self.rows]
        lit = ", ".join(name for name in self.lamps if screen[name]) or "none"
        return "; ".join(parts + [f"lit {lit}"] * bool(self.lamps))

    def save(self, screen, seed, stem):
        cv2.imwrite(str(path := stem.with_suffix(".jpg")), self.photograph(screen, seed))
        return path

    def photograph(self, screen, seed):
        """`screen` is None for all segments."""
        random, (width, height) = np.random.default_rng(seed), self.size
        scale = self.fill * min(self.frame[0] / width, self.frame[1] / height)
        scale *= 1 + self.sway * random.uniform(-0.15, 0.15)
        corners = np.float32([[0, 0], [width, 0], [width, height], [0, height]])
        turn = cv2.getRotationMatrix2D((0, 0), self.sway * random.uniform(-7, 7), scale)[:, :2]
        seen = (corners - corners.mean(axis=0) + self.sway * random.normal(0, 0.025 * height, (4, 2))) @ turn
        seen += np.array(self.frame) * (0.5 + self.sway * random.uniform(-0.06, 0.06, 2))
        pose = cv2.getPerspectiveTransform(corners + height, np.float32(seen))
        flat = self._front(screen, random.uniform(-1, 1, 2) * self.parallax * height, random)
        flat = cv2.GaussianBlur(flat, (0, 0), 0.4 / min(1, scale))
        image = cv2.warpPerspective(flat, pose, self.frame, borderMode=cv2.BORDER_REPLICATE)
        shade = cv2.resize(random.uniform(-1, 1, (3, 3)), self.frame, interpolation=cv2.INTER_CUBIC)
        image = (
            cv2.GaussianBlur(image, (0, 0), self.blur)
            * (self.light * (1 + 0.2 * self.sway * shade))[..., None]
        )
        image += self.noise * random.standard_normal(image.shape[:2], np.float32)[..., None]
        return np.clip(image, 0, 255).astype(np.uint8)

    def _front(self, screen, parallax, random):
        width, height = self.size
        inked = self.ghost * self._ink(None) + (1 - self.ghost) * self._ink(screen)
        inked = cv2.warpAffine(inked, np.column_stack([np.eye(2), parallax]), self.size)[..., None]
        glass = np.float32(self.glass) * (1 - inked) + np.float32(self.ink) * inked
        mirrored = np.zeros((height, width), np.float32)
        cv2.fillPoly(mirrored, [np.int32(random.uniform(-0.2, 1.2, (4, 2)) * self.size)], self.reflection)
        glass += cv2.GaussianBlur(mirrored, (0, 0), 3)[..., None]
        front = np.full((3 * height, width + 2 * height, 3), self.case, np.uint8)
        if self.bezel:
            rim = height // 7
            cv2.rectangle(
                front, (height - rim,) * 2, (width + height + rim, 2 * height + rim), self.bezel, -1
            )
        label = (235,) * 3 if sum(self.case) < 380 else (20,) * 3
        cv2.putText(front, "ACME 310", (height, 3 * height // 4), 2, height / 200, label, 2, cv2.LINE_AA)
        for at in range(3):
            cv2.circle(front, (height + width * (2 * at + 1) // 6, 5 * height // 2), height // 7, label, 3)
        window, r = np.zeros((height, width), np.uint8), self.rounded
        window[r : height - r, r : width - r] = 1
        window = cv2.dilate(window, cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * r + 1,) * 2)) > 0
        front[height : 2 * height, height : height + width][window] = np.clip(glass, 0, 255)[window]
        return front

    def _ink(self, screen):
        ink = np.zeros(self.size[::-1], np.uint8)
        for row in self.rows:
            shown = screen[row.name] if screen else row.form
            for form, character, strokes in zip(row.form, shown, row.shapes(self.style), strict=True):
                lit = SHAPES.get(character, "a" * bool(character)) if form in "18" else "a" * bool(character)
                for key in lit + (TAILS[character] if character and character in self.tails else ""):
                    cv2.fillPoly(ink, [np.int32(each * 16) for each in strokes[key]], 255, cv2.LINE_AA, 4)
        lamps = {name: place for name, place in self.lamps.items() if not screen or screen[name]}
        for name, (x, y, height) in (lamps | self.printed).items():
            if name == "battery":
                cv2.rectangle(ink, (x, y), (x + 2 * height, y + height), 255, 3)
                cv2.rectangle(ink, (x + 6, y + 6), (x + height, y + height - 6), 255, -1)
            elif name == "dot":
                cv2.circle(ink, (x + height // 2, y + height // 2), height // 2, 255, -1, cv2.LINE_AA)
            else:
                cv2.putText(
                    ink, name.upper(), (x, y + height), 0, height / 22, 255, max(2, height // 8), cv2.LINE_AA
                )
        return ink.astype(np.float32) / 255


def _box(x, y, width, height):
    return np.array([(x, y), (x + width, y), (x + width, y + height), (x, y + height)])


def _digit(w, h, t, style):
    r, gap = t / 2, 0.15 * t
    nodes = [np.array((x, y)) for y in (r, h / 2, h - r) for x in (r, w - r)]
    strokes = {}
    for key, (i, j) in zip("abcdefg", [(0, 1), (1, 3), (3, 5), (5, 4), (4, 2), (2, 0), (2, 3)], strict=True):
        way = (nodes[j] - nodes[i]) / np.linalg.norm(nodes[j] - nodes[i])
        a, b, on, out = nodes[i] + way * gap, nodes[j] - way * gap, way * r, way[::-1] * (r, -r)
        if style == "bars":
            strokes[key] = [a + on + out, b - on + out, b - on - out, a + on - out]
        elif style == "mitred" and key != "g":
            start, end = (a + on if i in (2, 3) else a - on), (b - on if j in (2, 3) else b + on)
            strokes[key] = [a, start + out, end + out, b, b - on - out, a + on - out]
        else:
            strokes[key] = [a, a + on + out, b - on + out, b, b - on - out, a + on - out]
    return {key: np.array(each) for key, each in strokes.items()}


def write_notes(folder: Path, display: Display, screens, misstated=None) -> Path:
    """Photographs of the screens, and the statements. `misstated` has false ones for some, by number."""
    lines = display.declarations()
    for at, screen in enumerate(screens):
        photo = display.save(screen, at, folder / f"photo{at}")
        lines += [f"from {photo.name}", (misstated or {}).get(at) or display.statement(screen)]
    (folder / "notes.txt").write_text("\n".join(lines) + "\n", encoding="utf-8")
    return folder / "notes.txt"


def invented(seed: int) -> Display:
    """A display and a way of photographing it, all by chance."""
    random = Random(seed)
    pick, between = random.choice, random.uniform
    font = {"width": between(0.45, 0.65), "gap": between(0.16, 0.35), "stroke": between(0.08, 0.15)}
    font["slant"] = pick([0, between(0.05, 0.22)])
    form = pick(["8888", "888.8", "-188.8", "8.8.8.8", "88:88", "888888", "88.8", "888"])
    last = pick([1, 0.65]) if form.endswith("88.8") else 1
    rows = [Row("value", form, 35, 70, between(90, 140), **font, last=last, longest=pick([9, 9, 3]))]
    right = max(
        each[:, 0].max() for strokes in rows[0].shapes("bars") for one in strokes.values() for each in one
    )
    width, height = max(400, int(right) + 110), int(rows[0].height) + 105
    if random.random() < 0.45:
        rows.append(Row("second", pick(["888", "88:88", "88.8"]), 60, height - 5, between(48, 75), **font))
        height += int(rows[1].height) + 25
    places = {
        "hold": (30, 24, 22),
        "max": (160, 24, 22),
        "battery": (280, 22, 22),
        "kg": (width - 85, 130, 30),
    }
    lamps = {name: place for name, place in places.items() if random.random() < 0.6}
    display = Display(
        (width, height),
        tuple(rows),
        lamps,
        {"t1": (width - 75, 75, 22)} if random.random() < 0.3 else {},
        pick(["pointed", "mitred", "bars"]),
        pick(["69", "679", "", "69"]),
        case=pick([(60, 55, 50), (230, 230, 225), (30, 190, 230), (150, 80, 30), (190, 190, 190)]),
        bezel=pick([None, None, (20, 20, 20)]),
        rounded=pick([0, 8, 22]),
        ghost=between(0, 0.12),
        parallax=between(0, 0.05),
        blur=between(0.5, 1.4),
        reflection=between(0, 35),
        fill=between(0.4, 0.7),
        frame=pick([(1280, 960), (1280, 720), (960, 1280)]),
    )
    if random.random() < 0.3:
        display = replace(
            display, glass=(22, 18, 20), ink=pick([(40, 50, 250), (250, 240, 230), (90, 240, 80)])
        )
    clean = {"sway": 0, "parallax": 0, "noise": 0, "reflection": 0, "ghost": 0, "fill": pick([0.6, 1])}
    return replace(display, **pick([{}, {}, {}, {"light": 0.3}, clean]))
