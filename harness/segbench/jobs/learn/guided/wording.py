"""Turns what an operator types into statements."""

import re

from segbench.devices.ht113ra.readout import as_drawn
from segbench.support.errors import InputError

_DIGITS = 6
_USUAL_WORDS = {
    "bet": ("b", "bt", "bEt"),
    "lose": ("LOSE", "LOSS", "LOSt"),
    "tie": ("tIE", "PUSH", "EUEn"),
}
_MEANING_OF = {as_drawn(word): meaning for meaning, words in _USUAL_WORDS.items() for word in words}


def cards_statement(answer: str) -> str:
    return f"cards {_plain(answer)}"


def digits_statement(answer: str) -> str:
    text = _plain(answer).strip("\"'").replace(",", "")
    if not (text.isdigit() or text.lower() == "none" or len(text.split()) == 2 or len(text) == _DIGITS):
        raise InputError(f"give all {_DIGITS} places of a word, with _ for each blank, as in LOSE__")
    # An S can have only the shape of a 5, and saying so tells the solver more.
    return f"readout {re.sub('[Ss]', '5', text)}"


def legends_statement(answer: str) -> str:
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


def side_statement(answer: str) -> str:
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
