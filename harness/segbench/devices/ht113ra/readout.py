"""Makes sense of the HT113RA's six digits: a number, or a word that may have one after it."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

MEANINGS = ("bet", "lose", "tie", "other")

_NUMBER = "0|[1-9][0-9]*"
_PLAIN_NUMBER = re.compile(_NUMBER)
_LOOKALIKES = str.maketrans("SOI", "501")


class Readout(NamedTuple):
    meaning: str | None  # None for a plain number
    number: int | None


def as_drawn(word: str) -> str:
    """The same for LOSS, Loss and L055, which seven segments do not tell apart."""
    return word.upper().translate(_LOOKALIKES)


def parse_readout(text: str, words: Mapping[str, str]) -> Readout | None:
    return _parsed(text, *words.items())


@lru_cache(maxsize=1024)
def _parsed(text: str, *words: tuple[str, str]) -> Readout | None:
    if _PLAIN_NUMBER.fullmatch(text):
        return Readout(None, int(text))
    for word, meaning in words:
        found = re.fullmatch(f"{re.escape(as_drawn(word))} *({_NUMBER})? *", as_drawn(text))
        if found and (meaning == "other" or bool(found[1]) == (meaning == "bet")):
            return Readout(meaning, int(found[1]) if found[1] else None)
    return None
