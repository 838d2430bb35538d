"""A meter of three digits, whose face may be drawn wrongly, and photographs of it."""

import json
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace

import cv2

from segbench.aim.aiming import Aiming
from segbench.aim.saving import Destination
from segbench.aim.server import serving
from segbench.aim.sources import open_source
from segbench.camera.frames import Frame
from segbench.camera.staging import scene_of
from segbench.device.device import load_device
from segbench.player.loopback import listen, url_of
from segbench_fixtures.virtual.scene.troubles import Troubles

_GLYPHS = ("abcdef", "bc", "abdeg", "abcdg", "bcfg", "acdfg", "acdefg", "abc", "abcdefg", "abcdfg")
_ACROSS, _DOWN = 'width="30" height="8"', 'width="8" height="34"'
_STROKES = [(9, 0, _ACROSS), (40, 9, _DOWN), (40, 53, _DOWN), (9, 88, _ACROSS), (0, 53, _DOWN), (0, 9, _DOWN)]
_STROKES.append((9, 44, _ACROSS))
CASE = """<rect width="400" height="300" fill="#3a5f8a"/><circle cx="70" cy="255" r="18" fill="#eee"/>
<text x="110" y="265" font-size="30" fill="#fff">VOLTS 200</text>
<rect x="52" y="62" width="296" height="156" fill="#111"/>
<rect x="60" y="70" width="280" height="140" fill="#c5cfb4"/>"""
NO_CASE = '<rect width="400" height="300" fill="#c5cfb4"/>'
ROUND_CASE = """<rect width="400" height="300" fill="#3a5f8a"/>
<ellipse cx="194" cy="140" rx="165" ry="95" fill="#c5cfb4"/>
<text x="95" y="262" font-size="26" fill="#fff">VOLTS 200 DC</text>
<text x="60" y="38" font-size="24" fill="#fd4">Bench meter, Mark 4</text>"""


def _names(digit):
    return [f"s{2 * digit + stroke // 4}c{stroke % 4}" for stroke in range(7)]


def meter(folder: Path, middle_digit_at=170, case=CASE, name="meter"):
    """The digits are drawn at half their size, in a group that enlarges them."""
    strokes = [
        f'<rect id="{segment}" x="{left + x}" y="{92 + y}" {size} transform="scale(0.5)"/>'
        for digit, left in enumerate((90, middle_digit_at, 250))
        for segment, (x, y, size) in zip(_names(digit), _STROKES, strict=True)
    ]
    folder.mkdir()
    (folder / "face.svg").write_text(
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 400 300">{case}'
        f'<g transform="scale(2)" fill="#181c18">{"".join(strokes)}</g></svg>'
    )
    glyphs = "\n".join(f'{strokes} = "{digit}"' for digit, strokes in enumerate(_GLYPHS))
    places = ", ".join(f'{{font = "digit", at = "{" ".join(_names(digit))}"}}' for digit in range(3))
    (folder / "glass.toml").write_text(
        f'segs = 6\ncoms = 4\n[fonts.digit]\nstrokes = "abcdefg"\n[fonts.digit.glyphs]\n{glyphs}\n'
        f"[text]\nvolts = [{places}]\n"
    )
    (folder / "device.toml").write_text(
        f'name = {json.dumps(name)}\nglass = "glass.toml"\nface = "face.svg"\n'
    )
    return folder


def lit_for(text):
    return sum(
        1 << 8 * place + "abcdefg".index(stroke)
        for place, digit in enumerate(text)
        for stroke in _GLYPHS[int(digit)]
    )


def photograph(path, folder, text, seed=0, **troubles):
    """Gives the corners of the box round the segments."""
    scene = scene_of(load_device(folder).face, (640, 480), Troubles(**{"fill": 0.5} | troubles), seed)
    scene.drive(-9, lit_for(text))
    shot = scene.shoot(0)
    cv2.imwrite(str(path), Frame(0, shot.grey, shot.blue, shot.red).bgr())
    return scene.corners(0)


@contextmanager
def aimed(device, file=None, bench=None, output=None):
    device = load_device(device)
    with open_source(device, file, bench) as source:
        yield Aiming(device, source, Destination(device, output))


@contextmanager
def served(*arguments, **options):
    with listen(0) as listener, aimed(*arguments, **options) as aiming, serving(aiming, listener):
        yield SimpleNamespace(url=url_of(listener), port=listener.getsockname()[1], aiming=aiming)
