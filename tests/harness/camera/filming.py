"""Frames and small films of the three-digit meter."""

from segbench.camera.frames import Frame
from segbench.camera.staging import scene_of
from segbench.export.film import Phone, export_film
from segbench.export.job import Job
from segbench.trace.events import End, Picture
from segbench.trace.picture import picture_of
from segbench.trace.trace_file import Trace
from segbench_fixtures.virtual.scene.troubles import HAND_HELD
from tests.harness.aim.meter import lit_for

SIZE = 480, 360


def frame_of(device, text, seed=0, **troubles):
    """With the corners of the box round the segments."""
    scene = scene_of(device.face, SIZE, HAND_HELD.but(**{"fill": 0.5} | troubles), seed)
    scene.drive(-9, lit_for(text))
    return Frame(*scene.shoot(0)), scene.corners(0)


def film_of(path, device, shown, seconds, troubles=None, **phone):
    """`shown` has each text by the time at which it comes. Returns the true events."""
    digits = device.face.panel.digits
    events = [*(Picture(t, picture_of(lit_for(text), 0, digits)) for t, text in shown.items()), End(seconds)]
    settings = {"size": SIZE, "room": None, "troubles": HAND_HELD.but(**{"fill": 0.5} | (troubles or {}))}
    export_film(Job(Trace(path, {}, events), path, device), Phone(**settings | phone))
    return events
