"""Takes a statements file a line at a time: declarations, recordings, steps for a live unit, statements."""

import re
from dataclasses import dataclass, replace
from pathlib import Path

from segbench.devices.ht113ra.readout import MEANINGS
from segbench.errors import InputError, NoVerdict, quoted, unknown
from segbench.files import read_text
from segbench.learn.evidence import Look, Observation
from segbench.learn.layout import Layout
from segbench.learn.recordings import LONGEST_FLASH_CYCLE, Recording, load_recording
from segbench.learn.statements import Statement
from segbench.learn.typefaces import BLANK, DIGIT
from segbench.picture import Panel, bits
from segbench.quantities import parse_seconds
from segbench.scenario import MAX_LINE_LENGTH, parse_step
from segbench.session import Session
from segbench.settings import is_file

MAX_STATEMENTS = 1000
MAX_SEGS = 512
MAX_CHARACTERS = 64
_ROUNDING = 1e-6  # a trace rounds its times, and may so put a picture just after the moment that it was seen
NO_OTHER_LETTERS = "no other letters"
_DECLARATIONS = ("lamps", "digits", "unusual", "without")
_STEPS = ("press", "hold", "release", "wait", "power", "supply", "deck", "stack", "expect")
_TIME = re.compile(r"(?:at |@ ?)?([0-9.,]*[0-9]) ?(ms|s|secs?|seconds?|min|minutes?)?(?: ?[:;,] ?| |$)", re.I)
# What word processors make of quotes, and of the two hyphens for a gap.
_PLAIN = str.maketrans("“”„‘’\t−", '"""\'\' -') | str.maketrans({"–": "--", "—": "--"})  # noqa: RUF001


@dataclass(frozen=True)
class Moment:
    recording: Recording
    t: float | None
    statement: Statement
    line: int
    text: str = ""
    until: float | None = None  # for a statement about all the pictures of a stretch of time


class Notebook:
    def __init__(
        self, path: Path, layout: Layout, live: Session | None = None, live_name: str = "the live unit"
    ) -> None:
        self.path, self.layout, self._live = path, layout, live
        self.recordings: list[Recording] = []
        self.words: dict[str, str] = {}  # what each means to the Reader
        self._declarations: list[str] = []
        self.moments: list[Moment] = []
        self._same_moment = False  # whether a line with no time adds to the last statement
        self._loaded: dict[tuple[Path, ...], Recording] = {}
        self._unit = self._source = None
        if live:
            self._unit = self._source = Recording(live_name, live.device.face.panel)
            self.recordings.append(self._unit)
            live.listen(self._unit)

    @property
    def panel(self) -> Panel:
        """Wide enough for every recording, since a capture ends at the last SEG that it probed."""
        return max((recording.panel for recording in self.recordings), key=lambda panel: panel.segs)

    def turn_to(self, recording: Recording) -> None:
        """As a `from` line does, for a recording that is still being made."""
        self.recordings.append(recording)
        self._source, self._same_moment = recording, False

    def read_file(self) -> None:
        for number, line in enumerate(read_text(self.path).split("\n"), 1):
            self.read_line(line, number)

    def read_line(self, line: str, number: int) -> None:
        try:
            if len(line) > MAX_LINE_LENGTH:
                raise InputError(f"the line is over {MAX_LINE_LENGTH:,} characters")
            if text := re.sub(r"(^|\s)#.*", "", line).strip():
                self._take(text, number)
        except InputError as error:
            raise error if error.path else InputError(error.cause, self.path, number) from None
        except NoVerdict as error:
            raise NoVerdict(f"{self.path}:{number}: {error}") from None

    def restore(self, moments: list[Moment]) -> None:
        self._same_moment = self._same_moment and moments[-1:] == self.moments[-1:]
        self.moments = moments

    def transcript(self) -> str:
        """A statements file that says the same of the recordings, with no live unit."""
        sources = {
            id(each): ", ".join(str(path.resolve()) for path in paths) for paths, each in self._loaded.items()
        }
        lines, recording = list(self._declarations), None
        for moment in self.moments:
            if moment.recording is not recording or moment.t is None:
                recording = moment.recording
                lines.append(f"from {sources.get(id(recording), recording.name)}")
            until = "" if moment.until is None else f" to {moment.until:.6f}s"
            lines.append(
                moment.text if moment.t is None else f"at {moment.t + _ROUNDING:.6f}s{until}: {moment.text}"
            )
        return "".join(f"{line}\n" for line in lines)

    def looks(self) -> list[Look]:
        if not self.moments:
            raise InputError("there is no statement of what was on show, such as `bank 2000`", self.path)
        looks = []
        for moment in self.moments:
            try:
                looks.append(Look(moment.line, moment.text, self._observations(moment)))
            except InputError as error:
                raise InputError(error.cause, self.path, moment.line) from None
        said = [pair for moment in self.moments for pair in moment.statement.symbols.items()]
        if len({symbol for place, symbol in said if place.typeface.name == DIGIT.name}) > MAX_CHARACTERS:
            raise InputError(f"the statements use over {MAX_CHARACTERS} different characters", self.path)
        return looks

    def _take(self, text: str, number: int) -> None:
        if source := re.fullmatch(r"from(?:\s*:\s*|\s+)(.+)", text, re.I):
            self._choose_recording(source[1])
            return
        # Runs of spaces count only inside quotes, where they stand for blank digits.
        text = re.sub(r"""("[^"]*"|'[^']*')|\s+""", lambda found: found[1] or " ", text.translate(_PLAIN))
        word, _, rest = re.sub(r"^(\w+) ?: ?", r"\1 ", text).partition(" ")
        word = word.lower()
        if word in _DECLARATIONS or (word == "cards" and re.fullmatch("[0-9]{1,3}", rest)):
            self._declare(word, rest)
            self._declarations.append(text)
        elif meaning := re.fullmatch(r"word (.+) means (\w+)", text, re.I):
            if meaning[2].lower() not in MEANINGS:
                raise InputError(unknown("meaning", meaning[2], MEANINGS))
            self.words[meaning[1]] = meaning[2].lower()
            self._declarations.append(text)
        elif text.lower() == NO_OTHER_LETTERS:
            self.layout.has_other_letters = False
            self._declarations.append(text)
        elif word in _STEPS and not self._speaks_of_a_field(word, rest):
            self._step(word, rest)
        else:
            self._state(text, number)

    def _speaks_of_a_field(self, word: str, rest: str) -> bool:
        """`hold 1 on` is about a lamp, though `hold` is also a step."""
        named = self.layout.find(word) and not self._live
        return bool(named or (self.layout.find(word + re.split(r"[ :=;,]", rest)[0]) and rest))

    def _declare(self, word: str, rest: str) -> None:
        if self.moments:
            raise InputError(
                f"`{word} {rest}` describes the glass, so it must come before the first statement"
            )
        if not rest:
            raise InputError(
                f"`{word}` needs more, as in `lamps kg, lb`, `digits weight 4` or `unusual ranks`"
            )
        if word == "cards":
            self.layout.add_cards(int(rest))
        else:
            layout = self.layout
            actions = layout.add_lamps, layout.add_digits, layout.make_unusual, layout.remove
            actions[_DECLARATIONS.index(word)](rest)

    def _choose_recording(self, text: str) -> None:
        def beside(name: str) -> Path:
            return self.path.parent / name.strip().strip("\"'“”").replace("\\", "/")

        paths = (beside(text),) if is_file(beside(text)) else tuple(map(beside, text.split(",")))
        for path in paths:
            if not is_file(path):
                raise InputError(f"there is no file {path}")
        if paths not in self._loaded:
            recording = load_recording(paths)
            if recording.panel.segs > MAX_SEGS:
                raise InputError(f"{recording.name} has over {MAX_SEGS} SEGs")
            if self.recordings and (first := self.recordings[0]).panel.coms != recording.panel.coms:
                raise InputError(
                    f"{recording.name} has {recording.panel.coms} COMs, "
                    f"but {first.name} has {first.panel.coms}"
                )
            self._loaded[paths] = recording
            self.recordings.append(recording)
        self._source, self._same_moment = self._loaded[paths], False

    def _step(self, word: str, rest: str) -> None:
        if not self._live:
            raise InputError(f"`{word}` is a step for a live unit, so it needs --live")
        words = rest.split() if word == "stack" else [word, *rest.split()]
        if word == "expect":
            raise InputError("`expect` would need the map that is being learned; use `wait`")
        if word == "stack" and (not words or words[0].lower() not in ("bank", "deck")):
            raise InputError("write `stack bank 2000` or `stack deck AS 10H`")
        steps = [parse_step(words, self._live.device)]
        self._live.check_steps(steps)
        self._live.play_steps(steps)
        self._source, self._same_moment = self._unit, False

    def _state(self, text: str, number: int) -> None:
        if not self.layout.fields:
            raise InputError(
                f"cannot read {quoted(text)}: first say what the glass has, with lines such as "
                "`digits weight 4`, `lamps kg, lb` and `cards 5`, or give --like"
            )
        time = _TIME.match(text)
        adding = self._same_moment and not time
        statement = self.moments[-1].statement.copy() if adding else Statement()
        text = text[time.end() :] if time else text
        until = _TIME.match(text[3:]) if time and text.lower().startswith("to ") else None
        text = text[3 + until.end() :] if until else text
        statement.extend(text, self.layout)
        if self._source is None:
            raise InputError("name the trace or capture first, as in `from hand.sr`, or give --live")
        if adding:
            last = self.moments.pop()
            moment = replace(last, statement=statement, text=f"{last.text}; {text}")
        elif len(self.moments) == MAX_STATEMENTS:
            raise InputError(f"there are over {MAX_STATEMENTS:,} statements")
        elif time:
            end = _seconds(until) if until else None
            moment = Moment(self._source, _seconds(time), statement, number, text, end)
        else:
            now = self._live.time if self._live and self._source is self._unit else None
            moment = Moment(self._source, now, statement, number, text)
        self.moments.append(moment)
        self._same_moment = True
        if self._live and self._source is self._unit:
            self._watch(self._live, moment)

    def _watch(self, live: Session, moment: Moment) -> None:
        """Brings the recording up to now, and on through one flash if something is flashing."""
        recording, until = moment.recording, (moment.t or 0) + LONGEST_FLASH_CYCLE
        live.wait(0)
        recording.duration = live.time
        while moment.statement.flashing and until - live.time > 1e-3:
            index = recording.index_at(moment.t or 0)
            if any(later.lcd == recording.pictures[index].lcd for later in recording.pictures[index + 1 :]):
                return
            live.wait_for_picture(until - live.time)

    def _observations(self, moment: Moment) -> tuple[Observation, ...]:
        recording, statement = moment.recording, moment.statement
        symbols = statement.complete(self.layout)
        if not symbols and not statement.all_on:
            raise InputError("this says nothing of what was on show")
        flashing = bool(statement.flashing)
        index = recording.only_index(flashing) if moment.t is None else recording.index_at(moment.t)
        pictures = recording.flash_cycle(index) if flashing else [recording.pictures[index].lcd]
        if moment.until is not None:
            if moment.until < (moment.t or 0):
                raise InputError("this stretch of time ends before it begins")
            pictures = [each.lcd for each in recording.pictures[index : recording.index_at(moment.until) + 1]]
        if not pictures:
            raise InputError(
                f"nothing flashes there: the picture of {recording.pictures[index].t:.2f} s "
                f"in {recording.name} does not come again within {LONGEST_FLASH_CYCLE} s"
            )
        probed = sum(1 << segment for segment in recording.panel.segments)
        ever, always = 0, probed
        for lit, unprobed in map(bits, pictures):
            ever, always, probed = ever | lit, always & lit, probed & ~unprobed
        bright = Observation(ever & probed, ~ever & probed, symbols, statement.all_on)
        if not flashing and moment.until is None:
            return (bright,)
        gone = {place: BLANK for name in statement.flashing for place in self.layout.fields[name]}
        return bright, Observation(always & probed, ~always & probed, symbols | gone)


def _seconds(time: re.Match[str]) -> float:
    return parse_seconds(time[1] + (time[2] or "s"))
