import json
import re
from pathlib import Path
from xml.etree import ElementTree

import pytest
from matplotlib.image import imread

from segbench import built_in_reader
from segbench.device.device import load_device
from tests.emulator.programs import build
from tests.outside import DUMPS, PEER, needs_peer


@pytest.mark.parametrize(
    ("file", "old", "new", "cause"),
    [
        ("device.toml", "press_ms", "pres_ms", "unknown setting 'pres_ms'; did you mean press_ms?"),
        ("device.toml", "version = 1", "version = 2", "newer than this segbench reads"),
        ("device.toml", '"glass.toml"', '"glas.toml"', "glass: there is no file glas.toml"),
        ("device.toml", 'TAKE = "KEY5"', 'TAKE = "KEY6"', "unknown key 'KEY6'"),
        ("device.toml", ":Ht113raReader", ":Other", "no subclass of Reader named Other"),
        ("device.toml", "bank_digits = 6", "bank_digits = ", "not valid TOML"),
        ("board.toml", "hz = 256_000", 'hz = "fast"', "clock.hz: must be a valid number, not 'fast'"),
        ("board.toml", "hz = 256_000", "hz = nan", "finite"),
        ("board.toml", "timer_divider = 16", "timer_divider = 12", "power of two"),
        ("board.toml", "timer_divider = 16", "rtc_divider = 16", "has no crystal"),
        ("board.toml", 'pin = "PS0"', 'pin = "PX0"', "keys.onoff.pin: must be RES or an input"),
        ("board.toml", 'pin = "PS0"', 'pim = "PS0"', "did you mean pin?"),
        ("board.toml", "speed = 15", "speed = 128", "sound.channels[2].speed"),
        ("board.toml", "equals = 0b1010", 'equals = 1, port = "PB"', "an ht1130 has no port PB"),
        ("glass.toml", '"s26c3"', '"s40c3"', "not on a glass of 32 SEGs"),
        ("glass.toml", '"s26c3"', '"s21c3"', "already belongs to player"),
        ("glass.toml", "s14c0 ", "", "6 segments given for 7 strokes"),
        ("glass.toml", 'bcfg = "4"', 'bcfz = "4"', "z is not among the strokes"),
        ("sounds.toml", "[[178, 80]", "[[0, 80]", "cannot start or end with a rest"),
        ("reader.py", "from typing", "from nothing_such", "ModuleNotFoundError"),
        ("face.svg", "</defs>", "</dfs>", "not valid SVG"),
        ("poker.asm", "CALL discard", "CALL discrad", "did you mean discard?"),
    ],
)
def test_a_bad_file_is_named_with_line_and_cause(cli, edit, file, old, new, cause):
    line = edit(file, old, new)
    result = cli("run", "device.toml", "--png", "x.png")
    assert (result.status, result.err.count("\n")) == (2, 1)
    assert f"{file}:{line}: " in result.err
    assert cause in result.err


@pytest.mark.parametrize("text", ["x = " + "[" * 5000, "x = " + "[" * 40 + "]" * 40, "x = " + "9" * 5000])
def test_absurd_toml_is_refused(cli, folder, text):
    Path("device.toml").write_text(text)
    result = cli("run", "device.toml")
    assert (result.status, "nest over 32 deep" in result.err) == (2, True)


def test_toml_as_people_save_it_gives_the_same_trace(cli, folder):
    cli("run", ".", "--trace", "a")
    for name, encoding in (
        ("device", "utf-8-sig"),
        ("board", "utf-16"),
        ("glass", "utf-8"),
        ("sounds", "utf-8"),
    ):
        path = Path(f"{name}.toml")
        text = re.sub(r"(?m)^(\w+ =|\[.*\]$)", lambda match: match[0].swapcase(), path.read_text())
        path.write_bytes(text.replace('"PM', '"pm').replace("\n", "\r\n\r\n").encode(encoding))
    assert cli("run", ".", "--trace", "b").status == 0
    assert Path("a").read_text() == Path("b").read_text()


def test_a_device_can_take_a_built_in_reader_and_spec(cli, edit):
    edit("device.toml", "reader.py:Ht113raReader", "HT113RA")
    edit("device.toml", "spec/__init__.py:Ht113raSpec", "ht113ra")
    device = load_device("device.toml")
    assert device.reader is built_in_reader("ht113ra") is load_device("ht113ra").reader
    assert device.spec.path == load_device("ht113ra").spec.path


@pytest.mark.parametrize("method", ["see", "feel", "read"])
def test_a_slip_in_a_users_reader_is_named_by_its_line(cli, edit, method):
    code = f"from segbench import Reader\nclass Mine(Reader):\n    def {method}(*_):\n        1 / 0"
    Path("mine.py").write_text(code)
    Path("s").write_text("press deal")
    edit("device.toml", "reader.py:Ht113raReader", "mine.py:Mine")
    result = cli("run", "device.toml", "s")
    assert (result.status, "mine.py:4: ZeroDivisionError" in result.err) == (2, True)


def test_a_board_alone_makes_a_device(cli, folder):
    Path("device.toml").write_text('name = "bare"\nboard = "board.toml"')
    result = cli("run", "device.toml", "--png", "x.png", "--json")
    assert json.loads(result.out)["fields"].keys() == {"lcd", "sounding", "line"}
    assert imread("x.png").shape[1] == 1000


def test_the_face_and_the_glass_map_each_have_all_128_segments():
    device = load_device("ht113ra")
    ids = [element.get("id", "") for element in ElementTree.parse(device.face.path).iter()]
    drawn = sorted(device.glass.panel.segment(name) for name in ids if re.fullmatch(r"s\d+c\d", name))
    assert drawn == sorted(device.glass.labels) == list(range(128))


def test_a_face_cannot_pull_in_other_files(edit):
    edit("face.svg", "<defs>", '<image href="/some/file.png"/><defs>')
    drawn = ElementTree.tostring(load_device("device.toml").face.svg("0" * 32), encoding="unicode")
    assert "image" in drawn
    assert "file.png" not in drawn


@pytest.fixture
def brick(tmp_path):
    assets = tmp_path / "assets"
    assets.mkdir()
    (assets / "toy.bin").write_bytes(build("loop | IN A,PS | XOR A,15 | MOV [0xB0],A | endloop").rom)
    (assets / "toy.svg").write_text(
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 2 1">'
        '<rect id="176_0" width="1" height="1"/><rect id="176_2" x="1" width="1" height="1"/></svg>'
    )
    description = {
        "core": "HT943",
        "face_path": "./assets/toy.svg",
        "clock": 500000,
        "peripherals": {"direct_input": {"btnFire": {"port": "PS", "mask": 2, "level": 0}}},
        "mask_options": {"rom_path": "./assets/toy.bin", "timer_clock_div": 16},
    }
    (assets / "toy.brick").write_text(json.dumps(description, indent=1))
    return assets / "toy.brick"


@pytest.mark.parametrize("key", ["btnFire", "fire"])
def test_a_brick_opens_with_its_keys_model_and_face(cli, brick, tmp_path, key):
    (tmp_path / "s").write_text(f"hold {key}\nexpect lcd {'0' * 78}40")
    assert cli("run", brick, tmp_path / "s", "--png", tmp_path / "x.png").status == 0
    image = imread(tmp_path / "x.png")
    assert image[250, 250, 0] > 0.9 > 0.1 > image[250, 750, 0]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"HT943"', '"E0C6200"', "not of the HT1130 family"),
        ("500000", "5", "clock: must be greater"),
        ('"timer_clock_div": 16', '"timer_clock_div": 15', "power of two"),
        ("toy.bin", "gone.bin", "there is no file"),
        ('"direct_input"', '"matrix_input"', "only direct_input"),
        ('"clock"', "clock", "not valid JSON"),
    ],
)
def test_a_bad_brick_is_named_with_line_and_cause(cli, brick, old, new, cause):
    text = brick.read_text()
    brick.write_text(text.replace(old, new))
    result = cli("run", brick)
    line = text[: text.index(old)].count("\n") + 1
    assert result.status == 2
    assert f"toy.brick:{line}: " in result.err
    assert cause in result.err


@needs_peer
@pytest.mark.parametrize("name", DUMPS)
def test_real_games_respond_to_their_keys(cli, tmp_path, name):
    path = PEER / "assets" / f"{name}.brick"
    keys = [key for key in load_device(path).unit.board.keys if not re.search("Reset|Off|Pause", key)]
    (tmp_path / "s").write_text("wait 2s\n" + "".join(f"press {key}\nwait 1s\n" for key in keys * 2))
    result = cli("run", path, tmp_path / "s", "--json", "--png", tmp_path / "x.png")
    assert json.loads(result.out)["pictures"] > 10
