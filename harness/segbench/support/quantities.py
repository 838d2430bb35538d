"""Numbers, times and voltages as people type them."""

import re

from segbench.support.errors import InputError, quoted
from segbench_common.units import SECONDS_IN

MAX_SECONDS = 7 * 24 * 3600
MAX_VOLTS = 6

_MINUS_SIGNS = ("-", "\N{MINUS SIGN}")


def parse_whole_number(text: str) -> int:
    if not re.fullmatch(r"[0-9]{1,18}|[0-9]{1,3}([,_ ][0-9]{3}){1,5}", text):
        raise InputError(f"{quoted(text)} is not a whole number")
    return int(re.sub(r"\D", "", text))


def parse_integer(text: str) -> int:
    return -parse_whole_number(text[1:]) if text.startswith(_MINUS_SIGNS) else parse_whole_number(text)


def _number_and_unit(text: str, example: str) -> tuple[float, str]:
    match = re.fullmatch(r"([0-9]+[.,]?[0-9]*|[.,][0-9]+)\s*([a-z]*)", text.lower())
    if not match:
        raise InputError(f"cannot read {quoted(text)}; write it like {example}")
    if re.fullmatch(r"[1-9][0-9]{0,2},[0-9]{3}", match[1]):
        whole, fraction = match[1].replace(",", ""), match[1].replace(",", ".")
        raise InputError(f"{match[1]} could mean {whole} or {fraction}; write one of those")
    return float(match[1].replace(",", ".")), match[2]


def parse_seconds(text: str) -> float:
    number, unit = _number_and_unit(text, "1.5s or 1500 ms")
    if unit not in SECONDS_IN:
        raise InputError(f"{quoted(text)} needs a unit of time: ms, s, min or h")
    return checked_seconds(number * SECONDS_IN[unit])


def checked_seconds(seconds: float) -> float:
    if not isinstance(seconds, int | float) or not 0 <= seconds <= MAX_SECONDS:
        raise InputError(f"a time must be from 0 to {MAX_SECONDS:,} seconds (a week), not {quoted(seconds)}")
    return seconds


def parse_percent(text: str) -> float:
    """With or without its signs: -20, +5% or 2,5 %."""
    try:
        return float(text.replace("\N{MINUS SIGN}", "-").replace(",", ".").removesuffix("%"))
    except ValueError:
        raise InputError(f"cannot read {quoted(text)}; write it like -20 or 2.5%") from None


def counted(count: int, noun: str) -> str:
    """For a noun whose plural ends in s: 1 hand, 2,000 hands."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def parse_volts(text: str) -> float:
    number, unit = _number_and_unit(text, "2.4 V")
    if unit not in ("", "v", "mv"):
        raise InputError(f"cannot read {quoted(text)}; write it like 2.4 V")
    return checked_volts(number / 1000 if unit == "mv" else number)


def checked_volts(volts: float) -> float:
    if not isinstance(volts, int | float) or not 0 <= volts <= MAX_VOLTS:
        raise InputError(f"the supply must be from 0 to {MAX_VOLTS} V, not {quoted(volts)}")
    return float(volts)
