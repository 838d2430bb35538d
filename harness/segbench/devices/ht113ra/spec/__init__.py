"""The HT113RA's datasheet as an executable spec. docs/devices/ht113ra-spec.md says how it judges."""

from random import Random

from segbench.devices.ht113ra.spec.clauses import CLAUSES
from segbench.devices.ht113ra.spec.cues import SPEECH, clause_of
from segbench.devices.ht113ra.spec.driver import Ht113raDriver
from segbench.devices.ht113ra.spec.monitor import Ht113raMonitor
from segbench.devices.ht113ra.spec.readings import READINGS
from segbench.spec.controls import Controls
from segbench.spec.event_assembler import Setup
from segbench.spec.scoreboard import Scoreboard
from segbench.spec.spec import Driver, Monitor, Spec


class Ht113raSpec(Spec):
    CLAUSES = CLAUSES
    READINGS = READINGS
    PLAY_KEYS = ("DEAL", "KEY4", "KEY5", "KEY3")

    def monitor(self, setup: Setup, scoreboard: Scoreboard) -> Monitor:
        return Ht113raMonitor(setup, scoreboard)

    def player(self, controls: Controls, monitor: Monitor, random: Random) -> Driver:
        assert isinstance(monitor, Ht113raMonitor)
        return Ht113raDriver(controls, monitor, random)

    def not_applicable(self, setup: Setup) -> frozenset[str]:
        missing = {clause_of(line) for line in SPEECH - setup.lines}
        if not SPEECH & setup.lines:
            missing |= {"speech.pattern", "speech.muted"}
        if not setup.sounds:
            missing |= {"sound.known", "sound.pattern", "sound.whole"}
        return frozenset(missing)
