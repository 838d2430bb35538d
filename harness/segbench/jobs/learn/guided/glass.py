"""Learns an HT113RA's glass on a bench, and reports how far it got."""

from dataclasses import dataclass
from pathlib import Path

from segbench.device.device import Device
from segbench.devices.ht113ra.spec.betting import OPENING_BANK
from segbench.dut.session import Session
from segbench.jobs.learn.folder import GLASS, Saved
from segbench.jobs.learn.guided.answers import ANSWERS, Answers
from segbench.jobs.learn.guided.guide import Guide, reads_below
from segbench.jobs.learn.guided.lesson import GuidedLesson
from segbench.jobs.learn.guided.operator import Stopped
from segbench.jobs.learn.lesson import learn_from
from segbench.observe.lcd.glass import load_glass
from segbench.support.quantities import counted


@dataclass(frozen=True)
class GlassLesson(GuidedLesson):
    questions: int
    reads_below: int

    def text(self) -> str:
        lines = [f"{counted(self.questions, 'question')}, in {self._time_taken}."]
        if self.reads_below > OPENING_BANK:
            lines.append(f"The map reads every sum below {self.reads_below:,}.")
        lines += self._kept_lines()
        if self.missing:
            lines.append(f"Still to learn: {', '.join(self.missing)}. Run this again to go on.")
        return "\n".join([*lines, self._outcome])


def learn_glass(session: Session, like: Device, folder: Path, most_hands: int, seed: int) -> GlassLesson:
    session.power(False)  # earlier answers may take a while to read, with nobody attending to the unit
    answers = Answers(folder, like, session)
    guide = Guide(session, answers, most_hands, seed)
    try:
        missing = guide.run()
    except Stopped:
        guide.operator.say("")
        missing = ["what comes after the last answer"]
    except KeyboardInterrupt:
        guide.operator.say(f"\nEvery answer is saved in {folder}. Run this again to go on.")
        raise
    finally:
        answers.close()
    session.power(False)  # nobody will empty the fixture's store from here on
    saved, least_unread = Saved(folder, [answers.trace_name]), 0
    if answers.annotations.moments:
        saved = learn_from(answers.annotations, folder, like).saved.with_written(ANSWERS, answers.trace_name)
        least_unread = reads_below(load_glass(folder / GLASS))
    return GlassLesson(saved, session.time, missing, guide.operator.questions, least_unread)
