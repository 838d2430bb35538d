"""The questions about an HT113RA's glass, and the statements that their answers make."""

import re

from segbench import InputError
from segbench.jobs.learn.guided.interview import Question

from ..readout import as_drawn
from .inference import CARD_FIELDS

_DIGITS = 6
_USUAL_WORDS = {
    "bet": ("b", "bt", "bEt"),
    "lose": ("LOSE", "LOSS", "LOSt"),
    "tie": ("tIE", "PUSH", "EUEn"),
}
_MEANING_OF = {as_drawn(word): meaning for meaning, words in _USUAL_WORDS.items() for word in words}


def _cards_statement(answer: str) -> str:
    return f"cards {_plain(answer)}"


def _digits_statement(answer: str) -> str:
    text = _plain(answer).strip("\"'").replace(",", "")
    if not (text.isdigit() or text.lower() == "none" or len(text.split()) == 2 or len(text) == _DIGITS):
        raise InputError(f"give all {_DIGITS} places of a word, with _ for each blank, as in LOSE__")
    # An S can have only the shape of a 5, and saying so tells the solver more.
    return f"readout {re.sub('[Ss]', '5', text)}"


def _legends_statement(answer: str) -> str:
    steady: list[str] = []
    flashing: list[str] = []
    for part in filter(None, map(str.strip, _plain(answer).split(","))):
        name = part.strip("* ")
        marks = re.fullmatch(r"(hold|highlight)s? *([1-5 ]+)", name, re.I)
        names = [f"{marks[1]} {place}" for place in marks[2] if place != " "] if marks else [name]
        if "*" in name:
            raise InputError("put a comma between legends")
        (flashing if "*" in part else steady).extend(names)
    statement = f"lit {', '.join(steady) or 'none'}"
    return f"{statement}; flashing {', '.join(flashing)}" if flashing else statement


def _side_statement(answer: str) -> str:
    if answer.lower() not in ("player", "dealer"):
        raise InputError("type `player` or `dealer`")
    return f"{answer} on"


def word_in(text: str) -> str | None:
    """What the digits spell, less any number after it."""
    text = text.replace("_", " ").strip("\"' ")
    word = text if as_drawn(text) in _MEANING_OF else re.sub(r" *[0-9]*$", "", text)
    return word if re.search("[A-Za-z]", word) and word.lower() != "none" else None


def usual_meaning(word: str) -> str | None:
    return _MEANING_OF.get(as_drawn(word))


def _plain(answer: str) -> str:
    if not answer or re.search("[;#]", answer):
        raise InputError("type just what is asked for, or `none`")
    return answer


CARDS = Question(
    "Cards",
    "Which cards show, from the left? Write like `AS 10H XX -- QD`: XX is a back, and -- an empty place.",
    _cards_statement,
    CARD_FIELDS,
)
DIGITS = Question(
    "Digits",
    "What do the digits show? For anything but a number give all six places, with _ for a blank.",
    _digits_statement,
    ("readout",),
)
LEGENDS = Question(
    "Legends",
    "Which legends and marks show? Put * after any that comes and goes, as in `poker, $*, highlight 1 3`.",
    _legends_statement,
)
SIDE = Question("Legend", "Is PLAYER or DEALER lit with the covered card?", _side_statement, ("card1",))
