import re
import time
from contextlib import closing, contextmanager
from types import SimpleNamespace

import av
import cv2
import numpy as np
import pytest

from segbench.drivers import live_stream, webcams
from segbench.drivers.driver import HostClock
from segbench.drivers.live_stream import LiveStream, Source
from segbench_fixtures.errors import BenchError
from segbench_fixtures.virtual.camera import CameraSetup, VirtualCamera
from segbench_fixtures.virtual.scene.scene import Scene
from segbench_fixtures.virtual.scene.troubles import Troubles
from segbench_fixtures.virtual.server import Server
from segbench_fixtures.virtual.unit import Shown
from tests.fixtures.virtual.two_bars import bars


class Stage:
    """A clock and a unit in one, before a virtual camera. Its first bar lights at 1 s."""

    def __init__(self):
        self.time, self.listeners, self.lost, self.tick = 0.0, [], 0.0, 0.0

    def now(self):
        self.lost += self.tick  # as a real clock never stands still
        return self.time + self.lost

    def sleep(self, seconds):
        before, self.time = self.time, self.time + seconds
        self.listeners[0]([Shown(1, "1")] * (before < 1 <= self.time))


@pytest.fixture
def staged():
    with on_stage() as both:
        yield both


@contextmanager
def on_stage(troubles=None):
    stage, scene = Stage(), bars(troubles or Troubles(dropped_frames=0))
    camera = VirtualCamera(stage, CameraSetup(scene, 30, delay=0.1))
    with closing(Server(camera.converse)) as server:
        source = Source(f"tcp://127.0.0.1:{server.port}")
        with closing(LiveStream(source, "video", stage, 30)) as stream:
            yield stage, stream


def test_frames_that_arrive_together_keep_their_own_times(staged):
    stage, stream = staged
    stage.sleep(2)
    frames = stream.take() + stream.take()  # the first does not yet know how soon a frame is due
    assert len(frames) == pytest.approx(60, abs=1)
    assert stream.period == pytest.approx(1 / 30, rel=0.03)
    lit = next(t for t, frame in frames if frame.to_ndarray()[60, 30] < 100)
    assert 1.1 < lit < 1.1 + 0.06  # the camera's delay, and then the crystal and the next frame


def test_frames_that_nobody_takes_do_not_pile_up(staged, monkeypatch):
    monkeypatch.setattr(live_stream, "_MAX_WAITING_BYTES", 10 * 160 * 120 * 3 // 2)
    stage, stream = staged
    stage.sleep(5)
    times = [t for t, _ in stream.take()]
    assert len(times) <= 10
    assert times[0] > 4.4


def test_a_busy_host_gets_the_same_frames(monkeypatch):
    def times():
        with on_stage(Troubles(dropped_frames=0.3, uneven_frames=0.6)) as (stage, stream):
            return [(stage.sleep(0.07), [t for t, _ in stream.take()])[1] for _ in range(25)]

    idle, shoot, pauses = times(), Scene.shoot, iter([0, 0, 0, 0.6, 0.01, 0.01])
    monkeypatch.setattr(Scene, "shoot", lambda *given: time.sleep(next(pauses, 0)) or shoot(*given))
    assert times() == idle
    assert 25 < sum(map(len, idle)) < 45


def test_a_stream_that_stops_is_named(monkeypatch):
    with on_stage() as (stage, stream):
        monkeypatch.setattr(stream, "_timeout", 0.2)
        stage.lost = 1
        with pytest.raises(BenchError, match="the camera is frozen: it has sent nothing"):
            stream.take()


def test_a_stream_that_falls_behind_is_refused(staged):
    stage, stream = staged
    stage.sleep(1)
    stream.take()
    stage.lost, stage.tick = 1, 1e-9

    def watch():
        for _ in range(1000):
            stage.sleep(0.1)
            time.sleep(0.02)
            stream.take()

    with pytest.raises(BenchError, match=r"the camera has fallen 1\.\d s behind"):
        watch()


def test_a_phones_mjpeg_stream_is_stamped_as_it_arrives():
    """FFmpeg takes such a stream to have 25 frames a second, whatever it has."""
    sent, jpeg = [], cv2.imencode(".jpg", np.random.default_rng(0).integers(0, 255, (96, 128, 3), "u1"))[1]

    def converse(client):
        client.recv(4096)
        client.sendall(b"HTTP/1.0 200 OK\r\nContent-Type: multipart/x-mixed-replace;boundary=frame\r\n\r\n")
        while True:
            sent.append(time.perf_counter())
            head = f"--frame\r\nContent-Type: image/jpeg\r\nContent-Length: {len(jpeg)}\r\n\r\n"
            client.sendall(head.encode() + jpeg.tobytes() + b"\r\n")
            time.sleep(0.1)

    with closing(Server(converse)) as server:
        source, times = Source(f"http://127.0.0.1:{server.port}/video", None, {"http_proxy": ""}), []
        with closing(LiveStream(source, "video", HostClock(), 30)) as stream:
            while len(times) < 8:
                time.sleep(0.05)
                times += [t for t, _ in stream.take()]
    assert all(t >= then for t, then in zip(times, sent, strict=False))


@pytest.mark.parametrize(
    "address",
    [
        "rtsp://admin:sec/ret@cam/s",
        "rtsp://admin:sec@ret@cam/s",
        "rtsp://cam/user=admin&password=secret&channel=1.sdp",
        "http://cam/video?password=sec@ret",
        "admin:secret@cam/video",
        "cam/video?key=secret",
    ],
)
def test_no_part_of_a_password_is_shown(address):
    assert not re.search("sec|ret", Source(address).shown)


def test_a_stream_that_cannot_be_opened_is_named_without_its_password(request):
    server = Server(lambda client: client.recv(4096) and client.sendall(b"HTTP/1.0 401 No\r\n\r\n"))
    request.addfinalizer(server.close)
    port = server.port
    source = Source(f"http://ann:secret@127.0.0.1:{port}/video?key=secret", None, {"http_proxy": ""})
    with pytest.raises(BenchError, match=f"cannot open the camera http://127.0.0.1:{port}: ") as error:
        LiveStream(source, "video", HostClock(), 30)
    assert "secret" not in str(error.value)


_DEVICES = {
    "v4l2": [
        ("/dev/video3", "C920 Pro", []),
        ("/dev/video2", "C920 Pro", []),
        ("/dev/video0", "Lid Pro", []),
    ],
    "dshow": [
        ("@mic", "C920 Pro", ["audio"]),
        ("@lid", "Lid Pro", ["video"]),
        ("@usb", "C920 Pro", ["video"]),
    ],
    "avfoundation": [("0", "Lid Pro", ["video"]), ("1", "C920 Pro", ["video"]), ("0", "Mic", ["audio"])],
}


@pytest.fixture
def plugged_in(monkeypatch):
    def listed(kind):
        return [SimpleNamespace(name=a, description=b, media_types=c) for a, b, c in _DEVICES[kind]]

    monkeypatch.setattr(av, "enumerate_input_devices", listed)
    return lambda platform: monkeypatch.setattr(webcams, "sys", SimpleNamespace(platform=platform))


@pytest.mark.parametrize(
    ("platform", "number", "opened"),
    [
        ("linux", "2", ("/dev/video2", "v4l2")),
        ("win32", "1", ("video=@usb", "dshow")),
        ("darwin", "1", ("1:none", "avfoundation")),
    ],
)
def test_a_webcam_is_found_by_number_or_name(plugged_in, platform, number, opened):
    plugged_in(platform)
    for typed in (number, "c920"):
        source = webcams.source_of(typed, (1280, 720), 30, {})
        assert source == (*opened, {"framerate": "30", "video_size": "1280x720"})
    with pytest.raises(BenchError, match=r"no camera .9.; this computer has 0 \(Lid Pro\), "):
        webcams.source_of("9", None, 30, {})
    with pytest.raises(BenchError, match="fits several cameras"):
        webcams.source_of("pro", None, 30, {})
