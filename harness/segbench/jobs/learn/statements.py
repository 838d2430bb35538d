"""Reads what a person says was on show, such as `bank 2000; cards AS 10H; lit poker, player`."""

import re
from dataclasses import dataclass, field

from segbench.cards.deck import COVERED, EMPTY, parse_card
from segbench.jobs.learn.layout import GlassLayout, Place, spelling
from segbench.jobs.learn.typefaces import BLANK, DIGIT, FIXED_ZEROS, LIT, MARKS, RANK, SUIT
from segbench.observe.lcd.grid import DARK, UNKNOWN
from segbench.support.errors import InputError, quoted, unknown
from segbench.support.quantities import counted

_NOTHING = ("none", "nothing", "blank", "empty")
_ON, _OFF = ("on", "lit", "yes"), ("off", "dark", "no")
_MAX_WORDS_IN_A_NAME = 6
_PUNCTUATION = frozenset(".,:")


@dataclass
class Statement:
    """All that is said of one moment. A place that is not mentioned may show anything."""

    symbols: dict[Place, str] = field(default_factory=dict)
    flashing: set[str] = field(default_factory=set)
    other_lamps_dark: bool = False
    all_on: bool = False

    def copy(self) -> "Statement":
        return Statement(dict(self.symbols), set(self.flashing), self.other_lamps_dark, self.all_on)

    def extend(self, text: str, layout: GlassLayout) -> None:
        for clause in _clauses(text, layout):
            self._add_clause(clause, layout)
        if self.all_on and (self.symbols or self.flashing or self.other_lamps_dark):
            raise InputError("`all segments on` cannot go with anything else said of the same moment")

    def complete(self, layout: GlassLayout) -> dict[Place, str]:
        return dict.fromkeys(layout.lamps.values() if self.other_lamps_dark else (), BLANK) | self.symbols

    def _add_clause(self, clause: str, layout: GlassLayout) -> None:
        if whole := re.fullmatch(r"(?:all|every(?:thing)?)(?: segments?)?(?: are| is)? (\w+)", clause, re.I):
            if _is_on(whole[1], "all segments"):
                self.all_on = True
            else:
                self._say(dict.fromkeys(layout.places, BLANK))
            return
        subject, value = _subject(clause, layout)
        if subject is None:
            known = [*layout.fields, "cards", "lit", "flashing", "all segments on"]
            raise InputError(unknown("name", re.split(r"[ :=]", clause)[0], known))
        if subject in layout.lamps:
            if value.lower() == "flashing":
                self.flashing.add(subject)
            lit = value.lower() in ("", "flashing") or _is_on(value, subject)
            self._say({layout.fields[subject][0]: LIT if lit else BLANK})
        elif not value:
            raise InputError(f"{subject} needs a value; write `{subject} none` if there was nothing")
        elif subject in ("lit", "flashing"):
            self._add_names(subject, _names(value, layout), layout)
        elif subject == "cards":
            self._add_cards(value, layout)
        elif subject in layout.grids:
            self._say(_cells(value, subject, layout.grids[subject]))
        elif layout.fields[subject][0].is_a(RANK, SUIT):
            self._say(_card(value, layout.fields[subject]))
        else:
            self._say(_characters(value, layout.fields[subject], layout))

    def _add_names(self, subject: str, names: list[str], layout: GlassLayout) -> None:
        for name in names:
            if layout.is_lamp(name):
                self._say({layout.fields[name][0]: LIT})
            elif subject == "lit":
                raise InputError(f"{name} is not a lamp; say what it shows, after a semicolon")
        if subject == "lit":
            self.other_lamps_dark = True
        else:
            self.flashing.update(names)

    def _add_cards(self, value: str, layout: GlassLayout) -> None:
        fields = layout.having(RANK)
        words = [] if value.lower() in _NOTHING else value.replace(",", " ").split()
        if len(words) > len(fields):
            raise InputError(f"{len(words)} cards are given, but the glass has {len(fields)} card places")
        for name, word in zip(fields, words + [EMPTY] * len(fields), strict=False):
            self._say(_card(word, layout.fields[name]))

    def _say(self, symbols: dict[Place, str]) -> None:
        for place, symbol in symbols.items():
            if self.symbols.setdefault(place, symbol) != symbol:
                raise InputError(
                    f"{place.field} is already said to show something else at this moment; "
                    "if this is another moment, start the line with its time, as in `at 2.5s:`"
                )


def _clauses(text: str, layout: GlassLayout) -> list[str]:
    """Semicolons part them, and so does a comma that is followed by the start of another."""
    clauses: list[str] = []
    for part in text.split(";"):
        for index, piece in enumerate(re.split(r",(?![0-9])", part)):
            subject, value = _subject(piece.strip(), layout)
            is_lamp = subject in layout.fields and layout.is_lamp(str(subject))
            begins = value.lower() in (*_ON, *_OFF, "flashing") if is_lamp else subject and value
            if index and not begins:
                clauses[-1] += f",{piece}"
            else:
                clauses.append(piece)
    return [clause.strip(" ,") for clause in clauses if clause.strip(" ,")]


def _subject(clause: str, layout: GlassLayout) -> tuple[str | None, str]:
    """The longest name that the clause starts with, and the rest."""
    ends = [word.end() for word in re.finditer(r"[^ :=]+", clause) if spelling(word[0]).strip("-/")]
    for end in reversed(ends[:_MAX_WORDS_IN_A_NAME]):
        name, rest = clause[:end].lower(), clause[end:].lstrip(" :=")
        if subject := layout.find(name) or (name if name in ("cards", "lit", "flashing") else None):
            return subject, rest
        if name == "bank" and len(rows := layout.having(DIGIT)) == 1:
            return rows[0], rest
    return None, clause


def _is_on(word: str, subject: str) -> bool:
    if word.lower() not in (*_ON, *_OFF):
        raise InputError(f"write `{subject} on` or `{subject} off`, not {quoted(word)}")
    return word.lower() in _ON


def _names(text: str, layout: GlassLayout) -> list[str]:
    names = []
    for part in [] if text.lower() in _NOTHING else text.replace('"', " ").split(","):
        words = part.split()
        while words:
            counts = range(min(len(words), _MAX_WORDS_IN_A_NAME), 0, -1)
            found = ((count, layout.find(" ".join(words[:count]))) for count in counts)
            count, name = next((each for each in found if each[1]), (1, None))
            if name:
                names.append(name)
            elif words[0].lower() in _NOTHING:
                raise InputError(
                    f"{quoted(text)} has more than `{words[0]}`; write that alone, or only the names. "
                    "A semicolon goes before anything else that you say"
                )
            elif words[0].lower() != "and":
                raise InputError(unknown("lamp", words[0], layout.lamps))
            del words[:count]
    return names


def _card(word: str, places: list[Place]) -> dict[Place, str]:
    if word.lower() in (*_NOTHING, EMPTY, "-", "_"):
        return dict.fromkeys(places, BLANK)
    if word.lower() in (COVERED.lower(), "covered"):
        return dict.fromkeys(places, COVERED)
    card = parse_card(word)
    return {place: card[-1] if place.is_a(SUIT) else card[:-1] for place in places}


def _cells(value: str, name: str, grid: list[list[Place | None]]) -> dict[Place, str]:
    """Rows with `/` between them. Nothing is said of a cell that is `?`."""
    height, width = len(grid), len(grid[0])
    rows = [DARK * width] * height if value.lower() in _NOTHING else value.strip("\"'").split("/")
    if len(rows) != height or any(len(row) > width for row in rows):
        size = f"{counted(height, 'row')} of {width}, not {len(rows)} of {max(map(len, rows))}"
        raise InputError(
            f"{name} has {size}; put / between its rows, and ? for a cell that you are unsure of"
        )
    symbols = {}
    for number, (row, places) in enumerate(zip(rows, grid, strict=True)):
        for column, (cell, place) in enumerate(zip(row.ljust(width), places, strict=True)):
            if cell not in ("#.?" if place else "-.? "):
                rule = "is # for lit, . for dark or ? for either" if place else "has no segment"
                raise InputError(f"{name}[{number},{column}] {rule}, so it cannot be {quoted(cell)}")
            if place and cell != UNKNOWN:
                symbols[place] = BLANK if cell == DARK else LIT
    return symbols


def _characters(value: str, places: list[Place], layout: GlassLayout) -> dict[Place, str]:
    """Fills the places from the right."""
    text = _as_laid_out(value, places)
    left, symbols = list(text), {}
    for place in reversed(places):
        if place.is_a(DIGIT):
            character = left.pop().strip(" _") if left else BLANK
            symbols[place] = layout.letters.get(character.lower(), character)
        else:
            mark = place.typeface.alphabet[0]
            symbols[place] = mark if "".join(left).endswith(mark) else BLANK
            del left[len(left) - len(symbols[place]) :]
    misplaced = any(symbols[place] in _PUNCTUATION for place in places if place.is_a(DIGIT))
    if "".join(left).strip(" _") or misplaced or not text.isprintable():
        form = "".join("8" if place.is_a(DIGIT) else place.typeface.alphabet[0] for place in places)
        raise InputError(f"{quoted(value)} does not fit {places[0].field}, whose places are {form}")
    return symbols


def _as_laid_out(value: str, places: list[Place]) -> str:
    """The characters and blanks of the row. Two words with no quotes go to the two ends."""
    marks = {mark for mark, typeface in MARKS.items() if any(place.is_a(typeface) for place in places)}
    text = value
    if len(text) > 1 and text[0] == text[-1] and text[0] in "\"'":
        text = text[1:-1]
    elif text.lower() in _NOTHING:
        text = ""
    elif marks <= FIXED_ZEROS.keys() and re.fullmatch(r"[0-9]{1,3}(,[0-9]{3})+", text):
        text = text.replace(",", "")
    elif len(words := text.split()) == 2:
        used = sum(character not in _PUNCTUATION for character in "".join(words))
        text = (" " * max(0, sum(place.is_a(DIGIT) for place in places) - used)).join(words)
    if "," not in marks and "." in marks:
        text = text.replace(",", ".")
    if stray := set(text) & (_PUNCTUATION - marks):
        raise InputError(
            f"{places[0].field} has no {MARKS[min(stray)].name} for {quoted(value)}; "
            f"a row that has one is declared like `digits weight 88{min(stray)}8`"
        )
    return text
