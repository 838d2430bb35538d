"""Inspects the glass through a bench's camera, as a part of the wiring check."""

import logging
import math
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace

import cv2
import numpy as np

from segbench.camera.arrays import Array, projected
from segbench.camera.frames import Frame
from segbench.camera.layout import layout_of
from segbench.camera.pictures import picture_in
from segbench.camera.reader import GlassReader
from segbench.checks.glass.clauses import CLAUSES, FAINT, MISSING, VISIBLE
from segbench.checks.glass.faults import HARDLY, Diagnosis, Fault, Spoilt
from segbench.checks.glass.looks import Look, Looks, Screen
from segbench.checks.steps import attempt
from segbench.checks.wiring.segments import SegmentWatch
from segbench.dut.session import Session
from segbench.render.wording import limits_text
from segbench.spec.record import Finding, Measurement, Record
from segbench.spec.scoreboard import Scoreboard
from segbench.spec.stage import stage_record
from segbench.target import DISCHARGE_SECONDS

_MIN_LIT, _MAX_DARK = 60.0, 35.0  # per cent of the lit neighbours' contrast, unless the user sets others
_WAIT_SECONDS, _MAX_WAITS = 0.8, 5
_MAX_LISTED = 6
_RING = (156, 0, 224)
_WORDS = {MISSING: "missing from the glass", FAINT: "faint", VISIBLE: "always visible"}


class GlassCheck:
    def __init__(self, session: Session) -> None:
        self._session, self._bench = session, session.bench_target.bench
        assert self._bench.camera
        self._camera, self._layout = self._bench.camera.driver, layout_of(session.device.face)
        limits, mapped = self._bench.settings.limits, session.device.mapped
        self._low = limits.lit_segment_percent.min if limits.lit_segment_percent else _MIN_LIT
        self._high = limits.dark_segment_percent.max if limits.dark_segment_percent else _MAX_DARK
        used = np.array([not mapped or bool(mapped >> int(each) & 1) for each in self._layout.segments])
        self._looks = Looks(self._layout, used)

    @contextmanager
    def watching(self) -> Iterator[None]:
        self._camera.reading_viewers.append(self._looks)
        try:
            yield
        finally:
            self._camera.reading_viewers.remove(self._looks)

    def show_screens(self) -> None:
        """Lights all the segments and then none, as far as the device and the bench allow."""
        session, looks, has_power = self._session, self._looks, self._bench.probed.power
        logging.getLogger(__name__).info("inspecting the glass")
        if "all_segments" in session.device.steps and not attempt(session, "all_segments", has_power):
            self._look_at("all", lambda: looks.strongest >= max(self._low / 100, HARDLY))
        else:
            session.wait(3 * _WAIT_SECONDS)
        if has_power:
            session.power(False)
            session.wait(DISCHARGE_SECONDS)
            self._look_at("none", lambda: looks.weakest <= self._high / 100)
            session.power(True)

    @property
    def is_partly_hidden(self) -> bool:
        """In the test of all segments, so that play could not be judged either."""
        found = Diagnosis(self._looks, self._low / 100, self._high / 100)
        return "all" in self._looks.last and bool((found.unclear & ~found.strong).any())

    def record(self, play: SegmentWatch | None = None) -> Record:
        """`play` has the pictures of a game, some of which a stuck segment has spoilt."""
        session, scoreboard = self._session, Scoreboard(CLAUSES, ())
        scoreboard.findings_kept = len(self._layout.segments)  # a waiver covers only those named
        found = Diagnosis(self._looks, self._low / 100, self._high / 100, self._spoilt(play) if play else ())
        frames = {}
        for clause in CLAUSES:
            faults = [fault for fault in found.faults if fault.clause is clause]
            for fault in faults:
                self._name(fault, scoreboard)
            if faults:
                frames[clause.id] = self._ringed(
                    faults[0].look, [at for each in faults for at in each.places]
                )
            good, untested = (
                (found.clear, found.never_dark) if clause is VISIBLE else (found.strong, found.never_lit)
            )
            if faults or not (untested | found.unclear).any():
                scoreboard.passes[clause.id] = int(good.sum())
        self._measure(scoreboard)
        never = {"lit": found.never_lit, "dark": found.never_dark}
        remarks = [
            f"The camera never saw these {state}, so it could not judge them: {self._listed(which, None)}."
            for state, which in never.items()
            if which.any() and not found.faults
        ]
        record = stage_record(
            scoreboard, session.device.name, session.target.origin, session.time, scoreboard.clauses
        )
        return replace(record, remarks=remarks, inconclusive=self._doubt(found), frames=frames)

    def _look_at(self, screen: Screen, are_good: Callable[[], Array]) -> None:
        """For longer if anything is amiss, since a finger or a shadow may pass."""
        self._looks.expect(screen)
        for _ in range(_MAX_WAITS):
            self._session.wait(_WAIT_SECONDS)
            if screen in self._looks.last and are_good()[self._looks.used].all():
                break
        self._looks.expect("play")

    def _spoilt(self, play: SegmentWatch) -> list[Spoilt]:
        places = {int(segment): place for place, segment in enumerate(self._layout.segments)}
        suspects: defaultdict[tuple[str, bool], list[int]] = defaultdict(list)
        for are_lit, segments in ((False, play.never_lit()), (True, play.never_dark())):
            for segment in segments:
                if segment in places and (picture := play.spoilt_by(segment)):
                    suspects[picture, are_lit].append(places[segment])
        looks = {picture: self._look_back(play.finding("", "", picture).t) for picture, _ in suspects}
        return [
            Spoilt(each, are_lit, look)
            for (picture, are_lit), each in suspects.items()
            if (look := looks[picture])
        ]

    def _look_back(self, t: float) -> Look | None:
        if (frame := self._session.bench_target.frame_at(t)) is None:
            return None
        reading = GlassReader(self._session.device.face).read_still(frame)
        return None if reading.pose is None else Look(frame, reading)

    def _name(self, fault: Fault, scoreboard: Scoreboard) -> None:
        clause, reading, percent = fault.clause, fault.look.reading, 100 * max(0, fault.share)
        name = " or ".join(map(self._segment_name, fault.places))
        if clause is VISIBLE:  # rounded away from the limit, so that it stays beyond it
            value, low, high = math.ceil(percent), None, self._high
        else:
            value, low, high = math.floor(percent), max(self._low, 100 * HARDLY), None
        scoreboard.measured(
            measurement := Measurement(f"contrast of {name}", value, "%", low, high, clause.id)
        )
        seen = f"{name} {_WORDS[clause]}: it has {value}% of the contrast of its lit neighbours"
        picture = picture_in(self._session.device.face.panel, reading.segments, reading.lit, reading.dark)
        t = max(0, self._bench.feed.since_start(reading.t))
        scoreboard.violated(clause.id, Finding(t, limits_text(measurement), seen, picture))

    def _doubt(self, found: Diagnosis) -> str | None:
        if found.misplaced.any():
            return (
                f"there is ink beside {self._listed(found.misplaced)}, where the face has none: either the "
                "glass is marked there, or the face does not fit it; look with `segbench aim`"
            )
        if not found.unclear.any():
            return None
        troubles = [each for look in self._looks.last.values() for each in look.reading.troubles.items()]
        advice = (
            "; ".join(dict(troubles).values())
            or "take away any glare or shadow, and look with `segbench aim`"
        )
        return f"the camera could not judge {self._listed(found.unclear)}: {advice}"

    def _ringed(self, look: Look, places: list[int]) -> bytes:
        assert look.reading.pose is not None
        image, pose = look.frame.bgr(), look.reading.pose @ np.linalg.inv(self._layout.from_canvas)
        line = max(1, max(image.shape) // 500)
        for x, y, width, height in self._layout.boxes[places]:
            corners = projected(pose, np.array([[x, y], [x + width, y + height]]))
            radius = round(math.dist(*corners) / 2) + 6 * line
            cv2.circle(image, corners.mean(0).round().astype(int).tolist(), radius, _RING, line, cv2.LINE_AA)
        return Frame.from_bgr(look.frame.t, image).jpeg()

    def _measure(self, scoreboard: Scoreboard) -> None:
        """Figures of every unit, so that a lot has their distributions."""
        looks = self._looks
        was_lit = looks.used & ((looks.driven > 0) | ~np.isnan(looks.contrast))
        for name, values, percentile, clause in (
            ("contrast of the glass", looks.contrast[looks.used], 50, FAINT),
            ("weakest segment when lit", looks.strongest[was_lit], 0, FAINT),
            ("strongest segment when dark", looks.weakest[looks.undriven > 0], 100, VISIBLE),
        ):
            if len(known := values[~np.isnan(values)]):
                percent = max(0, round(100 * float(np.percentile(known, percentile)), 1))
                scoreboard.measured(Measurement(name, percent, "%", None, None, clause.id))

    def _segment_name(self, place: int) -> str:
        return self._session.device.segment_name(int(self._layout.segments[place]))

    def _listed(self, which: Array, most: int | None = _MAX_LISTED) -> str:
        names = list(map(self._segment_name, np.flatnonzero(which).tolist()))
        more = len(names) - len(names[:most])
        return ", ".join(names[:most]) + f" and {more} more" * bool(more)
