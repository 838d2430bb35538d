"""DSView's sessions, and the makers' binaries that are named and not read."""

from random import Random

import numpy as np
import pytest

from segbench_fixtures.captures import dsview
from segbench_fixtures.captures.survey import survey
from segbench_fixtures.errors import CaptureError
from tests.captures.test_readers import BITS, NAMES, RATE, mutated, resampled
from tests.captures.trials import open_capture
from tests.captures.writers import dsl_members, sr_metadata, write_zip

CODES = np.array([[128, 78], [103, 128], [28, 178]], np.uint8)


def analog_header(mode, channel):
    lines = ["[version]", "version = 3", "[header]", f"device mode = {mode}", "total samples = 3"]
    lines += ["samplerate = 1 kHz", "bits = 8", "ref min = 3", "ref max = 253"]
    return "\n".join(lines + [line.format(n) for n in (0, 1) for line in ["probe{} = in", *channel]])


SCOPE = {
    "header": analog_header(1, [" vDiv{} = 100", " vFactor{} = 10", " vOffset{} = 128"]),
    **{f"O-{n}/0": CODES[:, n].tobytes() for n in (0, 1)},
}
RECORDER = {
    "header": analog_header(2, [" vOffset{} = 128", " mapUnit{} = V", " mapMax{} = 5.0", " mapMin{} = -5.0"]),
    "A-0/0": CODES.tobytes(),
}


@pytest.mark.parametrize("cells", [200, 1 << 22])
@pytest.mark.parametrize("inputs", [range(11), range(2, 24, 2)], ids=["all inputs", "some inputs"])
def test_a_dslogic_session(tmp_path, monkeypatch, cells, inputs):
    monkeypatch.setattr(dsview, "_BLOCK_CELLS", cells)
    capture, values = resampled(write_zip(tmp_path / "c", dsl_members(NAMES, BITS, RATE, inputs)))
    assert ([each.name for each in capture.channels], values.tolist()) == (NAMES, BITS.tolist())


@pytest.mark.parametrize(("stated", "samples"), [(397, 397), (9000, 400)])
def test_a_dslogic_session_ends_with_its_samples(tmp_path, stated, samples):
    members = dsl_members(NAMES, BITS, RATE)
    members["header"] = members["header"].replace("samples = 400", f"samples = {stated}")
    assert survey(open_capture(write_zip(tmp_path / "c", members))).end == pytest.approx(samples / RATE)


@pytest.mark.parametrize("members", [SCOPE, RECORDER], ids=["scope", "recorder"])
def test_a_dscope_session(tmp_path, members):
    capture = open_capture(write_zip(tmp_path / "c", members))
    (block,) = capture.blocks()
    assert block.values(capture.channels) == pytest.approx(np.array([[0, 2], [1, 0], [4, -2]]))
    assert (block.end, "in#2" in capture.remarks[0]) == (0.003, True)


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"L-0/1": None}, "chunk 1 of its samples is missing"),
        ({"L-0/3": None}, "differ in length"),
        ({"header": "[version]\nversion = 1\n[header]\n"}, "File > Export"),
    ],
)
def test_a_bad_dsview_session(tmp_path, changes, cause):
    members = {name: data for name, data in (dsl_members(NAMES, BITS, RATE) | changes).items() if data}
    with pytest.raises(CaptureError, match=cause):
        open_capture(write_zip(tmp_path / "c", members))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("members", [dsl_members(NAMES[:3], BITS, RATE), SCOPE, RECORDER])
def test_a_fuzzed_dsview_session_is_read_or_refused(tmp_path, members):
    random, refused = Random(0), 0
    for _ in range(150):
        write_zip(tmp_path / "c", members | {"header": mutated(members["header"].encode(), random)})
        try:
            found = survey(open_capture(tmp_path / "c"))
        except CaptureError:
            refused += 1
        else:
            assert found.start < found.end
    assert 0 < refused < 150


def test_a_channel_with_no_samples_is_not_left_out_in_silence(tmp_path):
    dsl = {
        name: data for name, data in dsl_members(["P", "Q"], BITS[:, :2], RATE).items() if "L-0" not in name
    }
    sr = {"version": "2", "metadata": sr_metadata(["Q"], RATE) + "analog2=P\n", "logic-1-1": bytes(9)}
    for members in (dsl, sr):
        capture = open_capture(write_zip(tmp_path / "c", members))
        assert [each.name for each in capture.channels] == ["Q"]
        assert capture.remarks == ["Channels that have no samples are left out: 'P'."]


@pytest.mark.parametrize(
    ("name", "start", "maker"),
    [
        ("c", b"\xa5\xa5\0\0", "Rigol .wfm"),
        ("c", b"\x01\xff\xff\xff\xa6\xa5", "Rigol .wfm"),
        ("c", b"RG03\x10", "Rigol .bin"),
        ("c", b"AG10\x10", "Keysight .bin"),
        ("c", b"\x0f\x0f:WFM#003", "Tektronix .wfm"),
        ("c", b":WFMPRE:BYT_NR 2;", "Tektronix .isf"),
        ("c", b"#9000000400WAVEDESC", "LeCroy"),
        ("c", b"SPBXDS", "Owon"),
        ("c.Wfm.bin", b"\x04", "Rohde & Schwarz"),
        ("C.LWF", b"\x04", "Hantek"),
        ("c.psdata", b"\x04", "PicoScope"),
        ("c.bin", b"\x04", "Siglent"),
    ],
)
def test_a_makers_binary_is_named_with_the_way_to_export_it(cli, tmp_path, name, start, maker):
    (tmp_path / name).write_bytes(start + bytes(200))
    done = cli("inspect", tmp_path / name)
    assert (done.status, maker in done.err, "CSV" in done.err) == (2, True, True), done.err
