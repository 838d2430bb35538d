from types import SimpleNamespace

import av

from segbench.drivers.registry import Registered
from tests.harness.jobs.bench_init.conftest import OF_THE_CAMERA


def test_a_camera_and_a_microphone(init, pc, monkeypatch):
    found = [("/dev/video3", "C920"), ("/dev/video2", "C920"), ("/dev/video0", "Lid")]
    listed = [SimpleNamespace(name=name, description=title, media_types=[]) for name, title in found]
    monkeypatch.setattr(av, "enumerate_input_devices", lambda _: listed)
    pc.drivers += OF_THE_CAMERA
    done = init("camera|phone|2|||microphone|default||")
    assert "neither in the list nor a URL" in done.asked
    assert done.tables["display"] == {"driver": "camera", "source": "C920"}
    assert done.tables["sound"] == {"driver": "microphone", "source": "default"}
    assert done.advice.endswith("Next: segbench learn --like ht113ra --bench lab.toml -o my-unit")


def test_without_the_extra_it_says_how_to_get_it(init, pc):
    def load():
        raise ModuleNotFoundError("av")

    dist = SimpleNamespace(name="segbench")
    pc.drivers.append(
        Registered(SimpleNamespace(name="camera", value="", extras=["camera"], dist=dist, load=load))
    )
    done = init("camera|analyzer|fx2lafw|D0-D7||||")
    assert 'run `pip install ".[camera]"` in segbench\'s clone' in done.asked
