"""The camera's own frame of a failure."""

import io

import av
import cv2
import numpy as np
import pytest

from segbench.camera import album
from segbench.camera.frames import Frame
from segbench.recording.filmed_frame import filmed_jpeg
from segbench.trace.events import Picture
from segbench.trace.trace_file import Trace
from tests.harness.aim.meter import meter, photograph


def test_a_films_frame_is_of_that_picture_and_not_of_its_fading(tmp_path):
    with av.open(str(path := tmp_path / "film.mp4"), "w") as file:
        video = file.add_stream("libx264", 20, width=64, height=64)
        for index in range(60):  # each frame's grey tells its time
            file.mux(video.encode(av.VideoFrame.from_ndarray(np.full((64, 64, 3), 4 * index, np.uint8))))
        file.mux(video.encode())
    trace = Trace(path, {"target": "camera"}, [Picture(0, "0"), Picture(1, "1"), Picture(2, "2")])
    jpegs = [np.frombuffer(filmed_jpeg(trace, t), np.uint8) for t in (1, 1.5, 1.99, 9)]
    times = [cv2.imdecode(each, cv2.IMREAD_GRAYSCALE).mean() / 80 for each in jpegs]
    assert times == pytest.approx([1.1, 1.5, 1.9, 2.95], abs=0.04)
    path.unlink()
    assert filmed_jpeg(trace, 1) is None


def test_a_full_album_forgets_its_oldest_frames_and_never_gives_another(monkeypatch):
    monkeypatch.setattr(album, "_MAX_BYTES", 8000)
    kept = album.Album(io.BytesIO())
    for t in range(40):
        kept.offer(Frame.from_bgr(t, np.full((32, 32, 3), 5 * t, np.uint8)), t)
    greys = {t: round(frame.grey.mean() / 5) for t in range(40) if (frame := kept.at(t + 0.5))}
    assert 3 < len(greys) < 40
    assert greys == {t: t for t in range(40 - len(greys), 40)}


def test_a_failed_test_leaves_the_frame(pytester):
    photograph(pytester.path / "a.png", meter(pytester.path / "meter"), "582")
    pytester.makepyfile(test_it="def test_it(dut):\n    assert dut.fields['volts'] == '583'")
    result = pytester.runpytest("--segbench-device=meter", "--segbench-from-trace=a.png")
    result.stdout.fnmatch_lines(["Camera: *test_it.test_it.jpg"])
    assert cv2.imread(str(pytester.path / "segbench-results/test_it.test_it.jpg")).shape == (480, 640, 3)
