"""v1/learned is the folder that `learn` wrote on onboarding the stranger.

To keep it small, its trace has only the pictures that the answers are about.
"""

import json
import re
from pathlib import Path

import pytest

import segbench
from tests.stranger.following import BENCH, follow, with_verdict
from tests.stranger.operator_by_eye import OperatorByEye


@pytest.fixture
def folder(v1_copy):
    """Under the name that the manual's commands use."""
    return Path("learned").rename("casino")


def contents(folder):
    return {path.name: path.read_text("utf-8") for path in folder.iterdir() if path.is_file()}


def check_it_follows_the_unit(folder):
    with segbench.open_dut(folder, bench=BENCH) as dut:
        dut.wait(1)
        dut.press("START")
        dut.expect(screen="betting", bank=2000, sound="start")
        dut.press("BET_U", times=2)
        dut.expect(figure="bet", bet=2)  # which takes the unit's own word for a bet
        dut.save_png("face.png")


def test_it_opens_whole(folder):
    check_it_follows_the_unit(folder)
    _, result = follow("validate", ".", "--clause", "blackjack.deal", "--hands", 2)
    assert "blackjack.deal" in with_verdict(result, "pass")
    _, result = follow("crosscheck", ".", "--hands", 2)
    assert "crosscheck.state" in with_verdict(result, "pass")


def test_it_names_nothing_private_and_no_other_folder(folder):
    files = contents(folder)
    assert re.findall(r".*import.*", files["reader.py"]) == ["from segbench import built_in_reader"]
    assert "built_in_reader" in segbench.__all__
    settings = re.findall(
        r'^(?:glass|sounds|face|reader|spec|reference) = "([^":]*)', files["device.toml"], re.M
    )
    assert {*settings, *re.findall("^from (.*)", files["answers.txt"], re.M)} - {*files} == {"ht113ra"}


def test_learning_goes_on_from_its_answers(folder):
    before = contents(folder)
    status, lesson = follow("glass", ".", "--hands", 1)
    assert (status, lesson["questions"], lesson["kept"]) == (0, 0, [])
    assert {"glass.toml", "face.svg", "device.toml", "reader.py"} <= set(lesson["written"])
    after = contents(folder)
    assert after["answers.txt"].startswith(before["answers.txt"])
    assert (after["glass1.jsonl"], after["sounds.toml"]) == (before["glass1.jsonl"], before["sounds.toml"])
    check_it_follows_the_unit(folder)


def test_a_run_that_was_stopped_after_the_betting_screen_goes_on_with_a_hand(folder):
    answers = folder / "answers.txt"
    answers.write_text(answers.read_text().partition("at 36.")[0])
    operator = OperatorByEye(meddle=lambda number, answer: "stop" if number else answer)
    assert follow("glass", ".", operator=operator)[0] == 3
    assert re.search(r"from glass2.jsonl\nat .*POKER.*\n$", answers.read_text())


def test_its_answers_give_the_map_again_with_no_unit(folder, cli):
    (folder / "glass.toml").unlink()
    result = cli("learn", folder / "answers.txt", "--like", "ht113ra", "-o", folder, "--json")
    report = json.loads(result.out)
    assert (report["readable_pictures"], report["kept"]) == (report["pictures"], [])
    check_it_follows_the_unit(folder)


@pytest.mark.parametrize("name", ["answers.txt", "glass1.jsonl", "glass.toml", "sounds.toml", "device.toml"])
def test_a_newer_file_is_refused_and_nothing_is_overwritten(folder, name):
    path = folder / name
    path.write_text(re.sub(r'(version"?[ :=]+)1', r"\g<1>9", path.read_text(), count=1))
    before = contents(folder)
    status, message = follow("glass", ".", "--hands", 1)
    assert status == 2
    assert re.search(f"{name}.* has version 9.*upgrade segbench", message)
    assert contents(folder) == before
