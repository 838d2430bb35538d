import os
import re
import select
import signal
import subprocess
import sys
import tomllib
from contextlib import closing, suppress
from itertools import compress, islice
from zipfile import ZipFile

import pytest

from segbench import open_dut
from segbench_fixtures.analyzer.stream import AnalyzerStream
from segbench_fixtures.errors import BenchError
from tests.fixtures.serial_fixture.avr_rig import needs_simavr
from tests.outside import ROOT, needs_program

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs a POSIX shell")


def manuals_example():
    page = (ROOT / "docs/reference/bench.md").read_text(encoding="utf-8")
    return re.search(r"^\[analyzer\]\n[^`]*", page, re.MULTILINE)[0]


def script(code):
    """As a command, which ignores sigrok-cli's options."""
    return [sys.executable, "-c", code]


def analyzer(segs, virtual=""):
    pins = [*(f"COM{com}" for com in range(4)), *(f"SEG{seg}" for seg in segs), "SYNC"]
    channels = "\n".join(f"{pin} = 'D{number}'" for number, pin in enumerate(pins))
    return f"[virtual]\n{virtual}\n[analyzer]\ndriver = 'fx2lafw'\n[analyzer.channels]\n{channels}"


@pytest.mark.parametrize(
    "virtual", ["drive = 'A'", "drive = 'B'", pytest.param("fixture = 'simavr'", marks=needs_simavr)]
)
def test_hands_cross_check_through_an_analyzer(judged, bench_file, virtual):
    outcome = judged(
        "crosscheck", "ht113ra", "--bench", bench_file(analyzer(range(32), virtual)), "--hands", 2
    )
    assert (outcome.status, outcome.result["hands"]) == (0, 2), outcome.remarks


def test_segments_that_are_not_probed_are_unknown(bench_file):
    with open_dut(bench=bench_file(analyzer(range(11)))) as dut, open_dut() as emulated:
        for each in (dut, emulated):
            each.wait(0.5)
            each.press("DEAL")
            each.wait(0.3)
        assert dut.fields["lcd"] == emulated.fields["lcd"][:11] + "?" * 21
        assert dut.fields["bank"] is None


@pytest.mark.parametrize(("pin", "said"), [("COM1", "COM1 is dead"), ("SEG5", "SEG5 did not follow")])
def test_a_loose_probe_is_named(judged, bench_file, pin, said):
    outcome = judged(
        "bench", "check", "--bench", bench_file(analyzer(range(11), f"faults.open_pins = ['{pin}']"))
    )
    assert (outcome.status, said in outcome.remarks) == (3, True), outcome.remarks


def test_the_manuals_example_reads_the_glass(bench_file):
    with open_dut(bench=bench_file(f"[virtual]\n{manuals_example()}")) as dut, open_dut() as emulated:
        for each in (dut, emulated):
            each.wait(0.5)
        assert dut.fields["lcd"] == emulated.fields["lcd"][:2] + "?" * 30 != "00" + "?" * 30


# Runs the real sigrok-cli on a file of raw samples, which are unpacked, as an fx2lafw sends them.
_REPLAY = """
import subprocess, sys
file, *options = sys.argv[1:]
if "--scan" in options:
    options = ["--driver=demo:logic_channels=16", "--scan"]
else:
    options = [each for each in options if each.startswith(("--channels", "--output"))]
    options += ["--input-file", file]
subprocess.run(["sigrok-cli", *options])
"""


@needs_program("sigrok-cli")
@pytest.mark.parametrize(
    "channels",
    [tomllib.loads(manuals_example())["analyzer"]["channels"], {"COM0": "D13", "SEG0": "D2", "SYNC": "D9"}],
    ids=["the manual's", "scattered"],
)
def test_each_channel_carries_its_own_pin_through_the_real_sigrok_cli(channels, tmp_path):
    """Sample n has only Dn high."""
    with ZipFile(tmp_path / "walk.sr", "w") as file:
        probes = "".join(f"probe{bit + 1}=D{bit}\n" for bit in range(16))
        device = f"capturefile=logic-1\ntotal probes=16\nsamplerate=50 kHz\nunitsize=2\n{probes}"
        file.writestr("version", "2")
        file.writestr("metadata", f"[device 1]\n{device}")
        file.writestr("logic-1-1", b"".join((1 << bit).to_bytes(2, "little") for bit in range(16)))
    command, high_at = [*script(_REPLAY), str(tmp_path / "walk.sr")], {pin: [] for pin in channels}
    with closing(AnalyzerStream(command, "fx2lafw", 50_000, channels, 60)) as stream, suppress(BenchError):
        for t, levels in stream.rows():
            for pin in compress(channels, levels):
                high_at[pin].append(f"D{round(t * 50_000)}")
    assert high_at == {pin: [channel] for pin, channel in channels.items()}


@needs_program("sigrok-cli")
def test_the_live_stream_of_the_real_sigrok_cli():
    def rows(*channels):
        with closing(AnalyzerStream(["sigrok-cli"], "demo", 50_000, dict(enumerate(channels)), 30)) as stream:
            return list(islice(stream.rows(), 200))

    whole, some = dict(rows(*(f"D{bit}" for bit in range(8)))), rows("D3", "D0")
    assert some[0] == (0, [1, 1])  # the first sample of the demo's pattern
    assert [levels for t, levels in some[:50]] == [[whole[t][3], whole[t][0]] for t, _ in some[:50]]
    assert all(round(t * 50_000, 6).is_integer() for t, _ in some)
    with pytest.raises(BenchError, match=r"the analyzer stopped: .*nonesuch"):
        AnalyzerStream(["sigrok-cli"], "nonesuch", 50_000, {"SYNC": "D3"}, 30)
    with pytest.raises(BenchError, match=r"no digital channel D8, only D0, D1.*analyzer\.channels"):
        rows("D0", "D8")


_HOLD_THE_STREAM = """
import sys
from segbench_fixtures.analyzer.stream import AnalyzerStream
# Later samples are dropped, so that no broken pipe ends sigrok-cli, as none does while the pins are still.
shell = 'sigrok-cli "$@" | { head -n 40; cat >/dev/null; }'
command = ["sh", "-c", f'{shell}; case "$*" in *--continuous*) echo ended >"$0";; esac', sys.argv[1]]
stream = AnalyzerStream(command, "demo", 50_000, {"SYNC": "D0"}, 60)
print("streaming", flush=True)
sys.stdin.readline()
stream.close()
"""


@posix_only
@needs_program("sigrok-cli")
@pytest.mark.parametrize("ending", ["closed", "killed"])
def test_sigrok_cli_ends_with_us_even_behind_a_script(ending, tmp_path):
    os.mkfifo(news := tmp_path / "news")
    command, pipe = [*script(_HOLD_THE_STREAM), news], subprocess.PIPE
    with (
        news.open("r+b", buffering=0) as told,
        subprocess.Popen(command, stdin=pipe, stdout=pipe, start_new_session=True) as host,
    ):
        try:
            assert host.stdout.readline() == b"streaming\n"
            host.kill() if ending == "killed" else host.stdin.close()
            assert select.select([told], [], [], 30)[0]
            assert told.readline() == b"ended\n"
        finally:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(host.pid, signal.SIGKILL)


_HEADER = """$timescale 10 us $end
$var wire 1 ! D0 $end
$var wire 1 " D1 $end
$var wire 1 r! D2 $end
$var real 64 # A0 $end
$enddefinitions $end
"""


def stream_of(text):
    command = script(f"print({text!r}, end='')")
    return closing(AnalyzerStream(command, "any", 50_000, {"SYNC": "D2", "COM0": "D0"}, 60))


def test_blank_lines_and_other_channels_are_passed_over():
    with stream_of(f'{_HEADER}\n#0 1! 0" 0r! r1.5 #\n#2 1"\r\n\n#3 r-2 #\n#4 0" 1r!\n#6\n') as stream:
        rows = stream.rows()
        assert [next(rows), next(rows)] == [(0, [0, 1]), (4e-5, [1, 1])]
        with pytest.raises(BenchError, match="the analyzer stopped"):
            next(rows)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (f"{_HEADER}#0 1! 7r!\n", "wrote '#0 1! 7r!' among its samples"),
        (_HEADER.replace("D2", "D5"), "no digital channel D2, only D0, D1, D5"),
        ("usage: $enddefinitions\n", "begins 'usage: .*no VCD"),
    ],
)
def test_a_stream_that_makes_no_sense_is_refused(text, said):
    with pytest.raises(BenchError, match=said), stream_of(text) as stream:
        next(stream.rows())


def test_the_command_line_and_each_complaint_are_logged(caplog):
    complaining = script("import sys; sys.exit('sr: no ' + sys.argv[-1])")
    with caplog.at_level("INFO"), pytest.raises(BenchError, match="stopped: sr: no --output"):
        AnalyzerStream(complaining, "demo", 1000, {"SYNC": "D0"}, 60)
    scan, scan_said, stream, stream_said = caplog.messages
    assert scan.endswith("--driver=demo --scan")
    assert "--config=samplerate=1000 --continuous" in stream
    assert (scan_said, stream_said) == ("sigrok-cli: sr: no --scan", "sigrok-cli: sr: no --output-format=vcd")


def test_a_missing_program_is_named():
    with pytest.raises(BenchError, match="cannot run no-such-sigrok"):
        AnalyzerStream(["no-such-sigrok"], "demo", 50_000, {"SYNC": "D3"}, 1)
