"""A user's own device, a one-digit counter, with its own learner."""

import io
import json
import shutil
from pathlib import Path

import pytest

from segbench.device.device import load_device
from segbench.jobs.learn.recordings import load_recording
from tests.outside import ROOT

LEARNER = """\
from segbench.jobs.learn.guided.interview import Question
from segbench.jobs.learn.guided.sounds import Cue, LearnedSounds
from segbench.jobs.learn.learner import Learner


class TallyLearner(Learner):
    EFFECTS = ("beep",)

    def show_glass(self, interview, max_hands):
        count = Question("Count", "Which digit shows?", "digit {}".format, ["digit"])
        interview.answers.declare("without sign, battery")
        interview.watcher.restart()
        for _ in range(7):
            interview.ask(count, interview.watch(0.5))
            interview.watcher.press("UP")
        return []

    def play_effects(self, recorder, max_hands):
        recorder.watcher.restart()
        for _ in range(2):
            recorder.cues.append(Cue(recorder.session.time, "beep"))
            recorder.watcher.press("UP")
            recorder.wait_for_silence()
        return LearnedSounds(recorder.effects())
"""


@pytest.fixture
def learn(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(ROOT / "tests" / "formats" / "v1", tmp_path / "devices"))
    Path("bench.toml").write_text('[virtual]\ndevice = "tally"')
    device = Path("tally/device.toml")
    settings = device.read_text()

    def run(*options, typed="", source=LEARNER, named="learner.py:TallyLearner"):
        Path("tally/learner.py").write_text(source)
        device.write_text(f'learner = "{named}"\n{settings}')
        monkeypatch.setattr("sys.stdin", io.StringIO(typed))
        return cli("learn", "--bench", "bench.toml", "--like", "tally", "-o", "unit", "--json", *options)

    return run


def test_it_teaches_the_glass_and_then_the_sounds(learn):
    glass = learn(typed="3\n4\n5\n6\n7\n8\n9\n")
    assert glass.status == 0, glass.err
    assert glass.err.count("Which digit shows?\nCount> ") == json.loads(glass.out)["questions"] == 7
    learned = load_device("unit").glass
    shown = load_recording([Path("unit/glass1.jsonl")]).pictures[-7:]
    assert [learned.read(picture.lcd).text["digit"] for picture in shown] == list("3456789")

    sounds = learn("--sounds")
    assert (sounds.status, json.loads(sounds.out)["learned"]) == (0, ["beep"]), sounds.err
    pitches = [note.hz for note in load_device("unit").sounds["beep"].notes]
    assert pitches == pytest.approx([1000, 0, 2000], rel=0.05)


def test_stopping_keeps_the_answers(learn):
    result = learn(typed="3\nstop\n")
    assert (result.status, json.loads(result.out)["missing"]) == (3, ["what comes after the last answer"])
    assert ": digit 3\n" in Path("unit/answers.txt").read_text()


def test_one_that_knows_no_sounds_says_so(learn):
    source = LEARNER.partition("    def play_effects")[0]
    learn(typed="3\n", source=source)
    result = learn("--sounds", source=source)
    assert (result.status, "cannot learn sounds" in result.err) == (2, True)


def test_other_commands_do_not_load_it(learn):
    assert "learner.py:1: ZeroDivisionError" in learn(source="1 / 0").err
    assert load_device("tally").learner.name == "TallyLearner"


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        ({"source": LEARNER.replace("restart", "reboot")}, "learner.py:12: AttributeError"),
        ({"source": LEARNER.replace("show_glass", "show")}, "the learner cannot be used"),
        ({"named": "reader.py:TallyReader"}, "no subclass of Learner named TallyReader"),
        ({"named": "las-vegas"}, "device.toml:1: learner: las-vegas has no learner"),
        ({"named": "ht113ra"}, "needs the fields of its Reader"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_mistake_is_explained(learn, change, complaint):
    result = learn(**change)
    assert (result.status, complaint in result.err) == (2, True), result.err
