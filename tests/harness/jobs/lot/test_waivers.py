import json
import math

import pytest

from segbench.jobs.lot.standing import standing_of
from segbench.jobs.lot.store import LotFile
from segbench.spec.record import Measurement
from tests.harness.jobs.lot.records import CLOCK, STANDBY, STUCK, enter, failing, leaking, off_pitch

KEYS = "wiring.keys"


def verdict(lot):
    return standing_of(LotFile(lot), "U1").verdict


@pytest.mark.parametrize(
    ("clause", "waived", "retest", "outcome"),
    [
        (STANDBY, leaking(4), leaking(900), "fail"),
        (STANDBY, leaking(4), leaking(4.2), "fail"),
        (STANDBY, leaking(4), leaking(4.05), "pass"),
        (STANDBY, leaking(4), leaking(3.5), "pass"),
        (STANDBY, leaking(4), leaking(math.inf), "fail"),
        (STANDBY, leaking(math.inf), leaking(math.inf), "fail"),
        (STANDBY, leaking(math.inf), leaking(90_000), "fail"),
        (CLOCK, off_pitch(-2), off_pitch(-2.2), "pass"),
        (CLOCK, off_pitch(-2), off_pitch(-3), "fail"),
        (CLOCK, off_pitch(-2), off_pitch(1.5), "fail"),
        (STUCK, failing(STUCK, "a off", "b off"), failing(STUCK, "b off"), "pass"),
        (STUCK, failing(STUCK, "a off"), failing(STUCK, "a on"), "fail"),
        (STUCK, failing(STUCK, "a off"), failing(STUCK, "a off", "b off"), "fail"),
        (STUCK, failing(STUCK, "a off", unnamed=1), failing(STUCK, "a off", unnamed=1), "fail"),
        (
            KEYS,
            failing(KEYS, "K1 with no effect in 35 presses"),
            failing(KEYS, "K1 with no effect in 9 presses"),
            "pass",
        ),
        (
            KEYS,
            failing(KEYS, "K1 with no effect in 35 presses"),
            failing(KEYS, "K2 with no effect in 35 presses"),
            "fail",
        ),
        ("poker.pays", failing("poker.pays", "499"), failing("poker.pays", "5"), "fail"),
        ("operator.glass", failing("operator.glass", "no"), failing("operator.glass", "no"), "fail"),
    ],
)
def test_a_waiver_covers_what_was_waived_and_no_more(lot, waive, clause, waived, retest, outcome):
    enter(lot, "U1", waived)
    assert (waive("U1", clause).status, verdict(lot)) == (0, "pass")
    enter(lot, "U1", retest)
    found = standing_of(LotFile(lot), "U1")
    assert (found.verdict, "the waiver covers only" in found.cause) == (outcome, outcome == "fail")
    if outcome == "fail":
        assert (waive("U1", clause).status, verdict(lot)) == (0, "pass")


@pytest.mark.parametrize("bound", ["10", "10uA", "10,0 µA"])
def test_a_bound_is_given_with_a_waiver_or_later(lot, waive, bound):
    enter(lot, "U1", leaking(4))
    assert "covers standby up to 4.08 µA" in waive("U1", STANDBY).out
    assert "covers standby up to 10 µA" in waive("U1", STANDBY, "--up-to", bound).out
    for value, outcome in ((10, "pass"), (10.1, "fail")):
        enter(lot, "U1", leaking(value))
        assert verdict(lot) == outcome


@pytest.mark.parametrize(
    ("clause", "record", "bound", "said"),
    [
        (STANDBY, leaking(4), "3.5", "would not cover the 4 µA"),
        (STANDBY, leaking(4), "5 mA", "cannot read"),
        (STANDBY, leaking(4), "1,000", "cannot read"),
        (STANDBY, leaking(4), "inf", "cannot read"),
        (CLOCK, off_pitch(-2), "5", "would not cover"),
        (STUCK, failing(STUCK, "a off"), "5", "one measurement"),
    ],
)
def test_a_bad_bound_gives_no_waiver(lot, waive, clause, record, bound, said):
    enter(lot, "U1", record)
    outcome = waive("U1", clause, "--up-to", bound)
    assert (outcome.status, said in outcome.err, verdict(lot)) == (2, True, "fail")


@pytest.mark.parametrize("option", [(), ("--qualification",)])
def test_a_waiver_stays_with_the_qualification_or_with_the_screening(cli, lot, waive, option):
    enter(lot, "U1", leaking(4), "qualification")
    enter(lot, "U1", leaking(4))
    waive("U1", STANDBY, *option)
    found = json.loads(cli("lot", "report", lot, "--json").out)
    both = [found["qualification"], found["units"][0]["verdict"]]
    assert both == (["pass", "fail"] if option else ["fail", "pass"])


@pytest.mark.parametrize(
    "gap",
    [
        {"stopped": "it did not go on to: spec, crosscheck, electrical"},
        {"remarks": ["Not every key was shown to work, since the glass or the buzzer is faulty."]},
    ],
)
def test_a_waiver_does_not_pass_what_was_never_checked(cli, lot, waive, gap):
    enter(lot, "Q1", failing(STUCK, "a off", **gap), "qualification")
    assert "Q1: NO VERDICT" in waive("Q1", STUCK, "--qualification").out
    assert json.loads(cli("lot", "report", lot, "--json").out)["qualification"] == "inconclusive"
    assert cli("lot", "show", lot, "Q1", "--qualification").status == 3


def test_a_list_finishes_a_waived_unit_whose_retest_reads_a_little_worse(screen, lot, waive, tmp_path):
    (tmp_path / "list").write_text("U34")
    resume = ("--serials", tmp_path / "list", "--unattended")
    slow = Measurement("RC clock error", -21.9, "%", -16, 16, CLOCK)  # and too slow for the sound map
    enter(
        lot, "U34", failing(CLOCK, "slow", measurements=[slow], inconclusive="screening stopped before hands")
    )
    waive("U34", CLOCK)
    assert (screen(*resume).status, "Screened 0 of the 1 listed" in screen(*resume).out) == (0, True)
    [_, retest] = LotFile(lot).attempts()
    assert retest.record.measurements[2].value < slow.value


def test_each_of_many_stuck_segments_is_named_so_that_a_waiver_can_know_it(screen, lot, tmp_path):
    stuck = ["s12c1", "s2c1", "s4c1", "s6c1"]
    (tmp_path / "lab.toml").write_text(f"[virtual]\nfaults.stuck_off = {stuck}")
    said = screen("U1", "--unattended", bench=tmp_path / "lab.toml").out
    assert [each for each in stuck if f"{each} " not in said] == []


def test_a_misplayed_hand_can_be_waived_without_a_retest(screen, waive, monkeypatch):
    monkeypatch.setattr("segbench.jobs.lot.screening._play", lambda *_: failing("poker.pays", "499", hands=3))
    assert screen("U1", "--unattended").status == 1
    assert "U1: PASS" in waive("U1", "poker.pays").out


def test_a_second_qualification_goes_on_past_a_waived_wiring_failure(cli, lot, waive, tmp_path, monkeypatch):
    monkeypatch.setattr("segbench.jobs.bench_job.STAGES", ("wiring", "electrical"))
    bench = tmp_path / "lab.toml"
    bench.write_text("[virtual]\nfaults.stuck_off = ['s12c1']\n[limits]\nclock_error_percent.max = 16")
    qualify = ("lot", "qualify", lot, "ht113ra", "Q1", "--bench", bench, "--operator", "Ada", "--json")
    assert cli(*qualify).status == 1
    assert "Q1: NO VERDICT" in waive("Q1", STUCK, "--qualification").out
    again = json.loads(cli(*qualify).out)
    verdicts = {each["id"]: each["verdict"] for each in again["clauses"]}
    assert (again["verdict"], verdicts[STUCK], verdicts[CLOCK]) == ("pass", "waived", "pass")
