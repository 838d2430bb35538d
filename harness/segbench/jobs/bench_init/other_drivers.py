"""Offers the drivers that have no questions of their own, and asks for their settings."""

import re
import tomllib
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

from pydantic import ValidationError

from segbench.drivers.driver import Driver
from segbench.drivers.registry import find_driver, listing
from segbench.jobs.bench_init.draft import Draft, Table
from segbench.jobs.bench_init.interview import Interview
from segbench.support.errors import InputError, quoted
from segbench.support.names import known_name
from segbench.support.user_code import user_errors

OTHER = "other"
_WITH_QUESTIONS = (
    "analyzer",
    "camera",
    "fixture",
    "operator",
    "relay",
    "scpi-meter",
    "scpi-scope",
    "scpi-supply",
    "supply",
)


def offering(*parts: str) -> dict[str, str]:
    """The installed drivers for any of these parts, each with a description."""
    return {
        each.name.lower(): each.summary.rstrip(".") or f"A driver of {each.package}"
        for each in listing()
        if each.name not in _WITH_QUESTIONS and {*parts} & {*each.parts}
    }


def added_to(options: Mapping[str, str], *parts: str, draft: Draft | None = None) -> dict[str, str]:
    """Those options, and then the drivers for these parts that are installed or that the draft has."""
    choices = draft.plan().choices if draft else []
    in_use = {
        each.name: f"The driver of the {each.table}"
        for each in choices
        if each.name not in _WITH_QUESTIONS and {*parts} & {*each.kind.possible_parts()}
    }
    more = {name: text for name, text in (in_use | offering(*parts)).items() if name not in options}
    return {**options, **more, OTHER: "Another driver, by its name or as FILE.py:CLASS"}


def ask_driver(talk: Interview, draft: Draft, name: str, *parts: str) -> Draft:
    """Sets up the driver of that name, or one that the user types, as one of these parts."""

    def load(text: str) -> tuple[str, type[Driver]]:
        if text.lower() in _WITH_QUESTIONS:
            raise InputError(f"{text} has questions of its own; type back, and choose from the list")
        kind = find_driver(text, draft.path.parent)
        if not {*parts} & {*kind.possible_parts()}:
            raise InputError(
                f"{text} offers no {' or '.join(parts)}, only {', '.join(kind.possible_parts())}"
            )
        return text if ".py" in text.lower() else text.lower(), kind

    name, kind = talk.ask("Its name, or FILE.py:CLASS?", load) if name == OTHER else load(name)
    part, *more = [each for each in parts if each in kind.possible_parts()]
    if more:
        part = talk.choose("Which part is it to be?", dict.fromkeys([part, *more], ""), part)
    table = Table(f"The {part}: by the driver {name}", {"driver": name})
    twin = next((other for other, each in draft.tables.items() if each.settings.get("driver") == name), None)
    if twin and talk.confirm(f"Is it the same equipment as for the {twin}?", True):
        with suppress(InputError):  # or else it needs more settings for this part
            return draft.having(**{part: table})
    else:
        for setting, field in kind.Settings.model_fields.items():
            if field.is_required() or (setting == kind.ADDRESS and field.default is None):
                question = f"Its {setting} ({field.description})?" if field.description else f"Its {setting}?"
                table = talk.ask(question, partial(_with_setting, kind, table, field.alias or setting))
    return _ask_other_settings(talk, draft, part, kind, table)


def _ask_other_settings(talk: Interview, draft: Draft, part: str, kind: type[Driver], table: Table) -> Draft:
    fields = {field.alias or name: field for name, field in kind.Settings.model_fields.items()}

    def accept(text: str) -> Draft | Table:
        if text.lower() == "done":
            port = next((name for name in talk.found.ports if name in table.settings.values()), None)
            return draft.having(**{part: replace(table, port=port)})
        if not (found := re.fullmatch(r"(.+?)\s*=\s*(.+)", text)):
            raise InputError(f"write NAME = VALUE, or done; not {quoted(text)}")
        return _with_setting(kind, table, known_name("setting", found[1], fields), found[2])

    talk.say(f"Its settings are {', '.join(fields)}.")
    while isinstance(answer := talk.ask("Any to set, as NAME = VALUE?", accept, "done"), Table):
        table = answer
    return answer


def _with_setting(kind: type[Driver], table: Table, name: str, text: str) -> Table:
    """The value is a number, a list or the like only if the setting takes that. Otherwise it is text."""
    values: list[Any] = [text]
    with suppress(ValueError, RecursionError):
        values.insert(0, tomllib.loads(f"value = {text}")["value"])
    others = {setting: value for setting, value in table.settings.items() if setting != "driver"}
    causes = []
    for value in values:
        if not (cause := _objection(kind, others, name, value)):
            return table.changed(**{name: value})
        causes.append(cause)
    raise InputError(f"{name}: {causes[0]}")


def _objection(kind: type[Driver], others: Mapping[str, Any], name: str, value: object) -> str | None:
    """To this value alone. Whether the settings fit together is seen when they are all there."""
    with user_errors(kind.__init__):
        try:
            kind.Settings.model_validate({**others, name: value})
        except ValidationError as error:
            for each in error.errors():
                if each["loc"][:1] == (name,):
                    cause = each["msg"].removeprefix("Value error, ").split(", unable")[0]
                    return cause.replace("Input should", "must")
    return None
