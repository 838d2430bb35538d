"""A unit that runs while the statements are read, and takes the steps that stand between them."""

from segbench.device.scenario import parse_step
from segbench.dut.session import Session
from segbench.jobs.learn.recordings import LONGEST_FLASH_CYCLE, Recording
from segbench.support.errors import InputError

STEPS = ("press", "hold", "release", "wait", "power", "supply", "deck", "stack", "expect")


class LiveUnit:
    def __init__(self, session: Session, name: str) -> None:
        self.session = session
        self.recording = Recording(name, session.device.face.panel)
        session.listen(self.recording)

    def take_step(self, verb: str, rest: str) -> None:
        if verb == "expect":
            raise InputError("`expect` would need the map that is being learned; use `wait`")
        words = rest.split() if verb == "stack" else [verb, *rest.split()]
        if verb == "stack" and (not words or words[0].lower() not in ("bank", "deck")):
            raise InputError("write `stack bank 2000` or `stack deck AS 10H`")
        steps = [parse_step(words, self.session.device)]
        self.session.check_steps(steps)
        self.session.play_steps(steps)

    def watch(self, t: float, flashing: bool) -> None:
        """Brings the recording up to now, and if need be on until the picture of `t` comes again."""
        session, pictures, until = self.session, self.recording.pictures, t + LONGEST_FLASH_CYCLE
        session.wait(0)
        self.recording.duration = session.time
        while flashing and until - session.time > 1e-3:
            index = self.recording.index_at(t)
            if any(later.lcd == pictures[index].lcd for later in pictures[index + 1 :]):
                return
            session.wait_for_picture(until - session.time)
