"""Cuts a failure down to a short scenario, which stacks the cards that it needs.

Whole hands are dropped, and then single steps, for as long as a new unit still fails the same clause.
The effort is counted in the unit's time, so that the result is the same on any machine.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, groupby, pairwise

from segbench.device.scenario import parse_step
from segbench.dut.session import Session
from segbench.jobs.soak.ddmin import fewest
from segbench.jobs.soak.plan import PlannedUnit
from segbench.jobs.soak.playing import Subject
from segbench.jobs.soak.recorder import NANOSECONDS, Stretch, cards_drawn_by, finding_in, retell
from segbench.spec.record import Finding
from segbench.support.errors import comes_of_ctrl_c
from segbench.validation.judging import Judging

MAX_SECONDS = 12_000  # of the unit's time, in dropping things: some 2,000 hands
_TICK = NANOSECONDS // 10
_MAX_TICKS_TO_SETTLE = 300
_LAST_LOOK = "wait 3s"  # for a tune to end, and for flashing to show
# How many last stretches to keep, whether to keep every set-up before them, and a delay in ticks.
# A delay changes what stacking cannot: the moves of a computer opponent.
_STARTS = (
    *((2, False, 0), (4, False, 0), (2, True, 0), (4, True, 0)),
    *((2, False, delay) for delay in range(1, 9)),
    (16, False, 0),
)


@dataclass(frozen=True)
class Shrunk:
    lines: Sequence[str]
    finding: Finding | None  # what the lines lead to; None if it did not show again


def shrink(subject: Subject, unit: PlannedUnit, clause: str | None) -> Shrunk:
    stretches = retell(subject, unit, clause)
    trials = _Trials(subject, unit, clause)
    start = next((each for each in _candidates(stretches) if trials.fails(list(chain(*each)))), None)
    if start is None:  # stacking hides it, as it does an unfair deal, or the ROM has no symbols
        return trials.play(_exact_lines(stretches), settling=False)
    trials.seconds = 0
    lines = list(chain(*fewest(start, lambda groups: trials.fails_within_budget(list(chain(*groups))))))
    hurried = [line for line in lines if not line.startswith("wait")]
    lines = fewest(hurried if trials.fails(hurried) else lines, trials.fails_within_budget)
    return trials.play(_tidied(trials.play(lines, settling=True).lines), settling=False)


def _candidates(stretches: Sequence[Stretch]) -> Iterator[list[list[str]]]:
    """Ways to start, the cheapest first: the last few stretches after what may set them up, and then all."""
    for count, with_setups, delay in _STARTS:
        earlier, last = stretches[:-count], stretches[-count:]
        setups = [each for each in earlier if not each.is_hand] if with_setups else earlier[:1]
        groups = [_loose_lines(each) for each in (*setups, *last)]
        groups[0] = [_wait(delay * _TICK)] * bool(delay) + groups[0]
        yield groups
        if earlier and last[0].bank:
            groups = groups.copy()
            groups.insert(len(setups), [f"bank {last[0].bank}", "wait 1s"])
            yield groups
    yield [_loose_lines(each) for each in stretches]


def _loose_lines(stretch: Stretch) -> list[str]:
    lines = [f"deck {' '.join(stretch.cards)}"] if stretch.cards else []
    for move in stretch.moves:
        lines += [move.line, _wait(move.pause // _TICK * _TICK)]
    return list(filter(None, lines))


def _exact_lines(stretches: Sequence[Stretch]) -> list[str]:
    moves = (move for stretch in stretches for move in stretch.moves)
    return [line for move in moves for line in (move.line, _wait(move.pause)) if line]


def _wait(nanoseconds: int) -> str:
    return f"wait {nanoseconds / NANOSECONDS:.9f}".rstrip("0").rstrip(".") + "s" if nanoseconds else ""


def _tidied(lines: Sequence[str]) -> list[str]:
    """Joins waits that follow each other, and presses of one key. The timing stays as it is."""
    tidy = []
    for kind, group in groupby(lines, lambda line: "wait" if line.startswith("wait") else line):
        same = list(group)
        if kind == "wait":
            tidy.append(_wait(sum(round(float(line[len("wait") : -1]) * NANOSECONDS) for line in same)))
        elif kind.startswith("press") and " for " not in kind and len(same) > 1:
            tidy.append(f"{kind} x{len(same)}")
        else:
            tidy += same
    return tidy


class _Trials:
    def __init__(self, subject: Subject, unit: PlannedUnit, clause: str | None) -> None:
        self._subject, self._unit, self._clause = subject, unit, clause
        self.seconds = 0.0

    def fails(self, lines: Sequence[str]) -> bool:
        try:
            return self.play(lines, settling=True).finding is not None
        except Exception as error:  # odd steps can trip a spec, which must not cost the soak its report
            if comes_of_ctrl_c(error):
                raise
            return False

    def fails_within_budget(self, lines: Sequence[str]) -> bool:
        return self.seconds < MAX_SECONDS and self.fails(lines)

    def play(self, lines: Sequence[str], *, settling: bool) -> Shrunk:
        """With `settling`, a key waits until the unit is ready, and the lines given back have those waits."""
        with self._subject.power_up(self._unit, Session) as session:
            judging = Judging(session.device)
            played: list[str] = []
            drawn = cards_drawn_by(session)
            deck_starts: list[int] = []

            def perform(line: str) -> None:
                if line.startswith("deck"):
                    deck_starts.append(len(drawn))
                session.play_steps([parse_step(line.split(), session.device)])
                played.append(line)

            def settle() -> None:
                for _ in range(_MAX_TICKS_TO_SETTLE):
                    if (observation := judging.monitor.assembler.observation) and observation.fields.get(
                        "ready", True
                    ):
                        return
                    perform(_wait(_TICK))

            with session.unobserved(), session.listening(judging):
                for line in lines:
                    if settling and finding_in(judging.scoreboard, self._clause):
                        break
                    if settling and not line.startswith("wait"):
                        settle()
                    perform(line)
                if settling:
                    settle()
                    perform(_LAST_LOOK)
            judging.end(session.time)
            self.seconds += session.time
        possible = not _repeats_a_card(drawn, deck_starts)
        return Shrunk(played, finding_in(judging.scoreboard, self._clause) if possible else None)


def _repeats_a_card(drawn: Sequence[str], deck_starts: Sequence[int]) -> bool:
    """In the last two stacked hands. Good firmware too may misjudge a hand that no deck could deal."""
    hands = [drawn[start:end] for start, end in pairwise([*deck_starts[-2:], len(drawn)])]
    return any(len(set(hand)) < len(hand) for hand in hands)
