from contextlib import closing
from itertools import islice

import pytest

from segbench import open_dut
from segbench_fixtures.analyzer.stream import AnalyzerStream
from segbench_fixtures.errors import BenchError
from tests.bench.avr_rig import needs_simavr
from tests.outside import needs_program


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


@needs_program("sigrok-cli")
def test_the_stream_of_the_real_sigrok_cli():
    with closing(AnalyzerStream(["sigrok-cli"], "demo", 50_000, {"SYNC": "D3", "COM0": "D0"}, 30)) as stream:
        rows = list(islice(stream.rows(), 200))
    assert rows[0] == (0, [0, 1])  # the first sample of the demo's pattern
    assert {level for _, levels in rows for level in levels} == {0, 1}
    assert all(round(t * 50_000, 6).is_integer() for t, _ in rows)
    with pytest.raises(BenchError, match=r"the analyzer stopped: .*nonesuch"):
        AnalyzerStream(["sigrok-cli"], "nonesuch", 50_000, {"SYNC": "D3"}, 30)


def test_a_missing_program_is_named():
    with pytest.raises(BenchError, match="cannot run no-such-sigrok"):
        AnalyzerStream(["no-such-sigrok"], "demo", 50_000, {"SYNC": "D3"}, 1)
