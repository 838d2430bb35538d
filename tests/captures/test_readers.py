"""Every format, from files written here; what is refused; and fuzzing."""

import struct
import zipfile
from random import Random

import numpy as np
import pytest

from segbench_fixtures.captures import saleae, sigrok, text, vcd
from segbench_fixtures.captures.survey import survey
from segbench_fixtures.errors import CaptureError
from tests.captures.reading import every_row
from tests.captures.trials import open_capture
from tests.captures.writers import WRITERS, saleae_bytes, sr_metadata, write_saleae, write_sr, write_zip

ROUNDS = 150
RATE, NAMES = 1000, [f"P{n}" for n in range(11)]
BITS = np.repeat(np.random.default_rng(0).integers(0, 2, (100, 11), np.uint8), 4, axis=0)
VOLTS = np.random.default_rng(0).uniform(-1, 4, (400, 11)).round(3)
ALL_WRITERS = {
    **WRITERS,
    "sr version 1": lambda *given: write_sr(*given, version=1),
    "sr in many chunks": lambda *given: write_sr(*given, chunk=13),
    "saleae version 1": lambda *given: write_saleae(*given, version=1),
}
VCD_HEAD = '$timescale 10 us $end $var wire 1 ! a $end $var wire 1 " b $end $enddefinitions $end\n'


def resampled(path):
    capture, times, values = every_row(path)
    return capture, values[times.searchsorted((np.arange(400) + 0.5) / RATE) - 1]


@pytest.mark.parametrize("small_blocks", [False, True])
@pytest.mark.parametrize("table", [BITS, VOLTS], ids=["digital", "analog"])
@pytest.mark.parametrize("kind", ALL_WRITERS)
def test_what_was_written_is_read(tmp_path, monkeypatch, kind, table, small_blocks):
    if small_blocks:
        for module, name in ((sigrok, "_BLOCK_BYTES"), (text, "_PIECE"), (saleae, "_BLOCK_CELLS")):
            monkeypatch.setattr(module, name, 300)
        monkeypatch.setattr(vcd, "_BLOCK_ROWS", 7)
    capture, values = resampled(ALL_WRITERS[kind](tmp_path / "no extension", NAMES, table, RATE))
    assert [(x.name, x.analog) for x in capture.channels] == [(name, table is VOLTS) for name in NAMES]
    assert values == pytest.approx(table, abs=1e-6)
    if table is BITS:
        counted = survey(capture).channels
        assert [each.edges for each in counted] == (table[1:] != table[:-1]).sum(axis=0).tolist()
        assert [each.seconds_high for each in counted] == pytest.approx(table.sum(axis=0) / RATE, abs=0.0011)


@pytest.mark.parametrize(
    ("rate", "seconds"), [("2 mHz", 2e-6), ("1.6 kHz", 0.0025), ("8MHz", 5e-7), (None, None)]
)
def test_oddities_of_sigrok_metadata(inspect, tmp_path, rate, seconds):
    lines = ["[device 1]", "capturefile = logic-1", " unitsize = 1", "total probes = 32", "probe1 = \\sA"]
    lines += ["probe3 = C", " trigger3 = 0", "probe9 = beyond", *[f"samplerate = {rate}"] * bool(rate)]
    members = {"version": "1", "metadata": "\r\n".join(lines), "logic-1": bytes([0, 1, 3, 4])}
    found = inspect(write_zip(tmp_path / "c.sr", members))
    assert [(x["name"], x["edges"]) for x in found["channels"]] == [("A", 2), ("C", 1)]
    assert found["duration"] == pytest.approx(seconds)


def test_a_session_with_no_rate_takes_one_from_the_user(inspect, refusal, tmp_path):
    path = write_sr(tmp_path / "c.sr", NAMES, BITS, None)
    assert "--sample-rate" in refusal(path)
    assert inspect(path, "--sample-rate", "2kHz")["duration"] == pytest.approx(0.2)


def test_a_vcd_with_no_timescale_takes_a_rate_from_the_user(inspect, refusal, tmp_path):
    path = tmp_path / "c.vcd"
    path.write_text(VCD_HEAD.removeprefix("$timescale 10 us $end") + '#0 0! 0"\n#400\n')
    assert "--sample-rate" in refusal(path)
    assert inspect(path, "--sample-rate", "2kHz")["duration"] == pytest.approx(0.2)


def test_logic_and_analog_of_unequal_length(inspect, tmp_path):
    metadata = sr_metadata(["D"], RATE) + "analog2=A\n"
    volts = np.array([0, 3, 0, 3, 0, 3], "<f4").tobytes()
    members = {"version": "2", "metadata": metadata, "logic-1-1": bytes([0, 1, 1]), "analog-1-2-1": volts}
    found = inspect(write_zip(tmp_path / "c.sr", members))["channels"]
    assert [(x["kind"], x["edges"]) for x in found] == [("digital", 1), ("analog", 5)]


def test_buses_aliases_unknowns_and_comments_in_vcd(inspect, tmp_path):
    (tmp_path / "c").write_text(
        "META samplerate: 1\n$comment $var is not one here $end $timescale\n1ms\n$end $scope module a $end\n"
        "$var wire 1 # Rx däta $end $var reg 3 $ bus [4:2] $end $var string 1 s note $end\n"
        "$scope module b $end $var wire 1 # Rx däta $end $upscope $end $upscope $end $enddefinitions $end\n"
        "$dumpvars x# bx $ $end #0 #1 1# b1 $ shello s $comment 0# $end #2 0# b110\n$ #3 z# #4 1# #10",
        encoding="utf-8",
    )
    found = inspect(tmp_path / "c")
    edges = {"a.Rx däta": 1, "bus[2]": 1, "bus[3]": 1, "bus[4]": 1, "a.b.Rx däta": 1}
    assert {channel["name"]: channel["edges"] for channel in found["channels"]} == edges
    assert found["duration"] == pytest.approx(0.01)
    assert found["remarks"] == ["Variables that hold text or nothing are left out: 'note'."]


def test_a_gap_between_saleae_chunks(tmp_path):
    chunks = struct.pack("<IdddQd", 0, 1e3, 0, 1, 1, 0.5) + struct.pack("<IdddQ", 0, 1e3, 2, 3, 0)
    (tmp_path / "d.bin").write_bytes(struct.pack("<8siiQ", b"<SALEAE>", 1, 0, 2) + chunks)
    capture = open_capture(tmp_path / "d.bin")
    values = np.vstack([block.values(capture.channels) for block in capture.blocks()]).ravel()
    assert values.tolist() == pytest.approx([0, 1, np.nan, 0], nan_ok=True)


def session(**changes):
    members = {"version": "2", "metadata": sr_metadata(["A", "B"], RATE), "logic-1-1": bytes(99), **changes}
    return lambda path: write_zip(path, {name: data for name, data in members.items() if data is not None})


def cut(kind, keep):
    return lambda path: path.write_bytes(WRITERS[kind](path, NAMES, BITS, RATE).read_bytes()[:keep])


def bomb(path):
    with zipfile.ZipFile(session()(path), "a") as archive:
        archive.writestr("logic-1-2", bytes(9))
        archive.getinfo("logic-1-2").file_size = 1 << 40


def corrupt(path):
    data = bytearray(write_sr(path, NAMES, BITS, RATE).read_bytes())
    data[200] ^= 0xFF
    path.write_bytes(data)


def folder_with_a_rom(path):
    (write_saleae(path, NAMES, BITS, RATE) / "rom.bin").write_bytes(bytes(4096))


BAD = {
    "nothing": (lambda path: None, "no such file"),
    "folder": (lambda path: path.mkdir(), "folder"),
    "empty": ("", "is empty"),
    "blank": ("\r\n \r\n", "is empty"),
    "prose": ("Dear Sir,\nthe 3 units came.\n", "not a capture"),
    "picture": (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "not a capture"),
    "gzip": (b"\x1f\x8b\x08\0", "unpack it"),
    "trace": ('{"format": "segbench-trace", "version": 1}\n', "is a trace"),
    "sal": (session(**{"meta.json": "{}"}), "export the raw data"),
    "xlsx": (session(**{"[Content_Types].xml": ""}), "save the sheet as CSV"),
    "other zip": (session(metadata=None), "not a sigrok session"),
    "sr version": (session(version="3"), "1 and 2 can be read"),
    "sr cut": (cut("sr", 500), "cut short"),
    "sr corrupt": (corrupt, "damaged"),
    "sr no samples": (session(**{"logic-1-1": b""}), "no samples"),
    "sr lost chunk": (session(**{"logic-1-3": bytes(9)}), "chunk 2"),
    "sr bomb": (bomb, "over the limit of 32 GiB"),
    "sr wide": (session(metadata=sr_metadata([f"D{n}" for n in range(2000)], RATE)), "1,024 channels"),
    "vcd cut in head": (cut("vcd", 200), "cut short"),
    "vcd cut in a time": (VCD_HEAD + '#100 0! 0"\n#2', "cut short"),
    "vcd cut in a value": (VCD_HEAD + '#100 0! 0"\n#200 1', "cut short"),
    "vcd cut in a line": (VCD_HEAD + '#100 0! 0"\n#200 1!', "cut short"),
    "vcd stranger": (VCD_HEAD + "#0 1%\n", "not a declared signal"),
    "vcd no changes": (VCD_HEAD, "no samples"),
    "vcd wide": ("$var wire 999999999 ! a $end $enddefinitions $end\n", "over the limit of 1,024"),
    "csv cut": (cut("csv", -9), "cut short"),
    "csv header only": ("Time [s],A,B\n", "no rows of numbers"),
    "csv wide": ("0" + ",1" * 2000 + "\n1" + ",0" * 2000, "over the limit of 1,024"),
    "csv long line": ("t,A\n0,1\n1," + "0" * 70_000, ":3: the line is over the limit"),
    "csv backwards": ("t,A,B\n0,1,0\n2,0,0\n1,1,0\n", ":4: time goes back"),
    "csv bad first cell": ("t,A,B\n0,#DIV/0!,0\n1,1,0\n2,0,0\n", ":2: '#DIV/0!' in column 2 is not a number"),
    "csv bare decimal comma": (
        "t,A,B\n0,1,0\n1,0,1\n2,0,0\n" + "".join(f"{n},1,0\n" for n in range(3, 40)) + "40,5,1,0\n",
        "decimal comma",
    ),
    "csv times apart": ("Time[s], A, Time[s], B\n0, 1, 0, 1\n1, 0, 2, 0\n", "one time column"),
    "csv bad rate": ("; Samplerate: 1.2.3 Hz\nA,B\n0,1\n1,0\n", "cannot read the rate"),
    "rom among saleae files": (folder_with_a_rom, "not a Saleae export"),
    "saleae cut": (saleae_bytes(BITS[:, 0], RATE)[:-3], "cut short"),
    "saleae version": (b"<SALEAE>" + struct.pack("<ii", 7, 0), "version 7"),
}


@pytest.mark.parametrize("case", BAD)
def test_bad_files_are_refused(cli, refusal, tmp_path, case):
    (content, message), path = BAD[case], tmp_path / "file"
    if callable(content):
        content(path)
    else:
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    done = cli("inspect", path)
    assert (done.status, message in done.err, str(path) in done.err) == (2, True, True), done.err
    assert str(path) in refusal(path)


def mutated(data, random):
    data = bytearray(data)
    for _ in range(random.choice([1, 1, 3, 10])):
        at = random.randrange(min(len(data), random.choice([60, 400, len(data)])) or 1)
        size = random.choice([0, 1, 1, 8, 200])
        junk = [
            random.randbytes(size),
            b"",
            b"9" * 30,
            b"-",
            b"1e999",
            b'"',
            b"\n",
            b"$end",
            b"\xff" * 8,
            b",;",
        ]
        data[at : at + size] = random.choice(junk)
    return bytes(data)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("table", [BITS[:80, :4], VOLTS[:20, :4]], ids=["digital", "analog"])
@pytest.mark.parametrize("kind", ["sr", "sr members", "vcd", "csv", "bin 0", "bin 1"])
def test_fuzzed_files_are_read_or_refused(tmp_path, kind, table):
    path, random, refused = tmp_path / "file", Random(kind), 0
    if kind.startswith("bin"):
        path.write_bytes(saleae_bytes(table[:, 0], RATE, int(kind[-1])))
    else:
        WRITERS[kind.split()[0]](path, NAMES[:4], table, RATE)
    clean = path.read_bytes()
    if kind == "sr members":
        with zipfile.ZipFile(path) as archive:
            members = {name: archive.read(name) for name in archive.namelist()}
    for _ in range(ROUNDS):
        if kind == "sr members":
            name = random.choice(["metadata", *members])
            write_zip(path, {**members, name: mutated(members[name], random)})
        else:
            path.write_bytes(mutated(clean, random))
        try:
            found = survey(open_capture(path))
        except CaptureError:
            refused += 1
        else:
            assert found.start <= found.end
    assert 0 < refused < ROUNDS
