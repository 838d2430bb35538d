"""The one rule for matching a name that a user typed."""

import re
import unicodedata
from collections.abc import Collection
from functools import lru_cache

from segbench.support.errors import InputError, quoted, unknown


@lru_cache(maxsize=4096)
def spelling(name: str) -> str:
    """The same for BLACK JACK, BlackJack, black_jack and black-jack.

    A dash or slash at either end is kept, since it tells BET- from BET, and /RESET from RESET.
    """
    joined = re.sub(r"[\s_]", "", unicodedata.normalize("NFKC", name)).casefold()
    return re.sub(r"(?<=\w)[-/\u2010-\u2015]+(?=\w)", "", joined)


def find_name(word: str, known: Collection[str]) -> str | None:
    """The known name that `word` is, or else the only one that it could be."""
    if word in known:
        return word
    for simplified in (str.casefold, spelling):
        wanted = simplified(word)
        if len(found := {name for name in known if simplified(name) == wanted}) == 1:
            return found.pop()
    return None


def known_name(what: str, word: str, known: Collection[str]) -> str:
    """As `find_name`, but refuses a word that is none of them."""
    name = find_name(word, known)
    if name is None:
        raise InputError(unknown(what, word, known))
    return name


def known_key(name: str, keys: Collection[str]) -> str:
    """A device that `learn` wrote has no keys until its user lists them."""
    if not keys:
        raise InputError(
            f"unknown key {quoted(name)}, since the device has none; "
            'list all its keys in device.toml, as in keys = ["ON", "MODE"]'
        )
    return known_name("key", name, keys)
