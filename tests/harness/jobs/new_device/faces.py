"""Faces and .brick files of our own drawing."""

import json

from ht1130.sound import SOUND_ROM_SIZE, STATE_OF_COUNT
from segbench.observe.lcd.face import Face
from segbench.trace.picture import Panel
from tests.emulator.programs import build

PANEL = Panel(32, 4)
STROKES = {
    "a": "M8 4l4-4h20l4 4-4 4h-20z",
    "b": "M39 6l4 4v22l-4 4-4-4v-22z",
    "c": "M39 40l4 4v22l-4 4-4-4v-22z",
    "d": "M8 72l4-4h20l4 4-4 4h-20z",
    "e": "M5 40l4 4v22l-4 4-4-4v-22z",
    "f": "M5 6l4 4v22l-4 4-4-4v-22z",
    "g": "M8 38l4-4h20l4 4-4 4h-20z",
}
PITCH = 58


class Drawing:
    """Gives each part the next segment, and remembers the ids as BrickEmuPy would have them."""

    def __init__(self):
        self.parts = []

    def add(self, svg):
        self.parts.append(svg)
        return len(self.parts) - 1

    def strokes(self, x, y, letters, slant=0, repeats=1):
        path = "".join(STROKES[each] for each in letters)
        places = (f"translate({x + PITCH * at} {y}) skewX({-slant})" for at in range(repeats))
        return self.add("".join(f'<path d="{path}" transform="{place}"/>' for place in places))

    def digit(self, x, y, slant=0, groups="a b c d e f g"):
        return {letters: self.strokes(x, y, letters, slant) for letters in groups.split()}

    def grid(self, x, y, form, size=20):
        cell = '<rect x="{}" y="{}" width="{size}" height="{size}"/>'
        return [
            [
                self.add(cell.format(x + (size + 4) * column, y + (size + 4) * row, size=size))
                for column, mark in enumerate(line)
                if mark == "#"
            ]
            for row, line in enumerate(form.split("/"))
        ]

    def svg(self, more=""):
        parts = "".join(f'<g id="{_id(at)}">{each}</g>' for at, each in enumerate(self.parts))
        case = '<rect width="640" height="400" fill="#ccc"/><circle id="btnOnOff" cx="610" cy="370" r="20"/>'
        glass = f'<g opacity="0.8" fill="#111">{parts}</g>'
        return f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 640 400">{case}{glass}{more}</svg>'

    def face(self, folder):
        (folder / "face.svg").write_text(self.svg())
        return Face(PANEL, folder / "face.svg", {_id(at): at for at in range(128)})


def _id(segment):
    return f"{0xE0 + segment // 4}_{segment % 4}"


def toy():
    """Segments 0 to 6 are a digit, 7 a fixed 00, 8 to 13 a grid of two rows, and 14 and 15 lamps."""
    drawing = Drawing()
    drawing.digit(20, 20)
    drawing.strokes(20 + PITCH, 20, "abcdef", repeats=2)
    drawing.grid(20, 120, "###/###")
    drawing.add('<text x="200" y="150" font-size="30">WIN</text>')
    drawing.add('<path d="M300 130h60" stroke="black" stroke-width="9"/>')
    return drawing


def write_brick(folder):
    """Shows 100. While FIRE is down it sounds, and lights WIN and the grid's top right cell."""
    assets = folder / "assets"
    assets.mkdir()
    source = "MOV [0xE0],6 | MOV [0xE1],8 | loop | IN A,PS | XOR A,15 | MOV [0xE2],A | MOV [0xE3],A"
    (assets / "toy.bin").write_bytes(build(f"{source} | if A2 | SOUND 1 | SOUND ONE | endif | endloop").rom)
    (assets / "toy.srom").write_bytes(bytes(STATE_OF_COUNT[5 + at % 7] for at in range(SOUND_ROM_SIZE - 9)))
    (assets / "toy.svg").write_text(toy().svg('<rect id="s9c0" y="390" width="9" height="9"/>'))
    buttons = {"btnFire": {"port": "PS", "mask": 2}, "btnOnOff": {"port": "RES"}}
    options = {
        "rom_path": "./assets/toy.bin",
        "sound_rom_path": "./assets/toy.srom",
        "timer_clock_div": 16,
        "sound_freq_div": 32,
        "sound_speed_div": [0, 7, *[41] * 14],
        "sound_effect": [0, 7, *[0] * 14],
    }
    description = {"core": "HT943", "face_path": "./assets/toy.svg", "clock": 500000}
    description |= {"peripherals": {"direct_input": buttons}, "mask_options": options}
    (assets / "toy.brick").write_text(json.dumps(description, indent=1))
    return assets / "toy.brick"
