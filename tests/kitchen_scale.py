"""A product that is no game, has no LCD test, and exists only as a face to be filmed."""

from dataclasses import replace

from segbench.device.device import Device
from segbench.export.film import Phone, export_film
from segbench.export.job import Job
from segbench.observe.lcd.face import Face
from segbench.trace.events import End, Picture
from segbench.trace.picture import Panel, picture_of
from segbench.trace.probes import count_kinds
from segbench.trace.trace_file import Trace

DECLARATIONS = ["digits weight 8888.8", "lamps oz, tare, low"]
# Nothing here lights the two leftmost digits or LOW.
LESSON = [
    "",
    "0",
    "147",
    "258 tare",
    "369 oz",
    "70.2 oz",
    "481",
    "592 tare",
    "603",
    "371",
    "71.4",
    "825",
    "93.6",
]
SECONDS = 0.7  # of each screen

_PANEL = Panel(10, 4)
_DIGITS, _LAMPS = 5, {"oz": (545, 235), "tare": (110, 135), "low": (470, 135)}
SHAPES = ["abcdef", "bc", "abdeg", "abcdg", "bcfg", "acdfg", "acdefg", "abc", "abcdefg", "abcdfg"]
_BARS = {"a": (12, 0), "b": (48, 10), "c": (48, 56), "d": (12, 92), "e": (0, 56), "f": (0, 10), "g": (12, 46)}
_PARTS = [*((place, bar) for place in range(_DIGITS) for bar in _BARS), ".", *_LAMPS]


def statement(screen):
    weight, *lamps = screen.split() or ["none"]
    return f"weight {weight}; lit {', '.join(lamps) or 'none'}"


def write_notes(film, screens, declarations=DECLARATIONS):
    timed = [f"at {(at + 0.6) * SECONDS:.2f}s: {statement(each)}" for at, each in enumerate(screens)]
    film.with_suffix(".txt").write_text("\n".join([*declarations, f"from {film.name}", *timed]))
    return film.with_suffix(".txt")


def film_scale(path, screens, **phone):
    """Each screen is a weight and its lamps, such as `70.2 oz`."""
    face = path.with_suffix(".svg")
    face.write_text(_face())
    events = [Picture(at * SECONDS, _picture(each)) for at, each in enumerate(screens)]
    events.append(End(len(screens) * SECONDS))
    trace = Trace(path, {"segs": _PANEL.segs, "coms": _PANEL.coms}, events, count_kinds(events))
    phone = Phone(room=None, **phone)
    phone = replace(phone, troubles=phone.troubles.but(fill=0.62))
    export_film(Job(trace, path, Device("scale", path, Face(_PANEL, face), None)), phone)
    face.unlink()
    return path


def _picture(screen):
    weight, *lit = screen.split() or [""]
    lit += ["."] * ("." in weight)
    for place, digit in enumerate(weight.replace(".", "").rjust(_DIGITS)):
        lit += [(place, bar) for bar in SHAPES[int(digit)]] if digit != " " else []
    return picture_of(sum(1 << _PARTS.index(each) for each in lit), 0, _PANEL.digits)


def _face():
    def drawn(part):
        if part == ".":
            return 'rect x="436" y="244" width="11" height="11"/'
        if part in _LAMPS:
            return 'text x="{}" y="{}">{}</text'.format(*_LAMPS[part], part.upper())
        place, bar = part
        (x, y), (width, height) = _BARS[bar], (34, 10) if bar in "adg" else (10, 36)
        leaning = f"translate({120 + 84 * place} 153) skewX(-6)"
        return f'rect x="{x}" y="{y}" width="{width}" height="{height}" rx="4" transform="{leaning}"/'

    parts = (drawn(each).replace(" ", f' id="{_PANEL.name(at)}" ', 1) for at, each in enumerate(_PARTS))
    return f"""<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 720 400"
font-size="30" font-weight="bold">
<rect x="4" y="4" width="712" height="392" rx="50" fill="#d8d2c4"/>
<text x="240" y="55" fill="#35507a">WEIGH-EASY</text>
<rect x="60" y="75" width="590" height="225" rx="10" fill="#26282c"/>
<rect x="78" y="92" width="554" height="190" fill="#b8c4ac"/>
<circle cx="170" cy="350" r="26" fill="#35507a"/><circle cx="540" cy="350" r="26" fill="#a03830"/>
<text x="210" y="361" fill="#444">ZERO</text><text x="410" y="361" fill="#444">UNIT</text>
<g fill="#181c18">{"".join(f"<{each}>" for each in parts)}</g></svg>"""
