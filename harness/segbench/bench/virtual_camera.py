"""Sets up the virtual bench's camera from the bench file."""

import math

from segbench.bench.settings import BenchFile, VirtualSettings
from segbench.camera.staging import scene_of
from segbench.observe.lcd.face import Face
from segbench_fixtures.virtual.camera import CameraSetup
from segbench_fixtures.virtual.scene.troubles import GlassFaults, Troubles

_MAX_SPARSE_SEGMENTS = 200
_SPARSE_SIZE, _DENSE_SIZE = (640, 480), (1280, 960)


def camera_setup(file: BenchFile, virtual: VirtualSettings, face: Face, seed: int) -> CameraSetup:
    camera, faults = virtual.camera, virtual.faults

    def segments(setting: str) -> frozenset[int]:
        try:
            found = frozenset(map(face.panel.segment, getattr(faults, setting)))
        except ValueError as error:
            raise file.source.error(["virtual", "faults", setting], str(error)) from None
        if lacking := [face.panel.name(each) for each in found if not drawn >> each & 1]:
            raise file.source.error(["virtual", "faults", setting], f"{min(lacking)} is not on this glass")
        return found

    drawn = face.drawn()
    spoilt = GlassFaults(
        segments("missing"), segments("faint"), segments("always_visible"), faults.faint_level
    )
    size = camera.size or (_SPARSE_SIZE if drawn.bit_count() <= _MAX_SPARSE_SEGMENTS else _DENSE_SIZE)
    scene = scene_of(face, size, Troubles(**camera.model_dump(include={*Troubles.model_fields})), seed)
    scene.spoil(spoilt)
    times = faults.camera_unplugged_s, faults.camera_frozen_s, faults.camera_silent_s, faults.camera_knocked_s
    return CameraSetup(
        scene, camera.frames_a_second, camera.delay_s, *(math.inf if t is None else t for t in times)
    )
