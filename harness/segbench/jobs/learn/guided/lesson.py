"""What the reports on a unit's glass and on its sounds have in common."""

from dataclasses import dataclass

from segbench.jobs.learn.lesson import Lesson
from segbench.support.quantities import counted


@dataclass(frozen=True)
class GuidedLesson(Lesson):
    duration: float  # in the unit's seconds
    missing: list[str]

    def json(self) -> dict[str, object]:
        return {"ready": not self.missing, **super().json()}

    @property
    def _time_taken(self) -> str:
        return f"{counted(round(self.duration / 60), 'minute')} of the unit's time"

    @property
    def _outcome(self) -> str:
        return "PARTIAL" if self.missing else "READY"
