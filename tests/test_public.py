"""Pins what users' programs and scripts may lean on: the Python names, the commands and the pytest options.

A released line of public.txt may never go or change, except to gain an optional argument.
To add to the promise, add the lines that the failure shows.
"""

import ast
import inspect
import re
from importlib import import_module
from pathlib import Path

import typer.main

from segbench import pytest_plugin
from segbench.cli import app
from segbench.debugger.debugger import Debugger, Instruction
from segbench.dut.sight import Fields
from segbench.observe.matchers import Matcher
from segbench.spec.conditions import Condition
from segbench.spec.stimulus import Cases
from segbench.spec.view import View
from segbench.spec.watch import Part
from segbench.turns.turn import Turn
from tests.docs.engine_members import ENGINE_MEMBERS
from tests.docs.pages import DOCS, code_spans
from tests.outside import require_library

MODULES = (
    "ht1130",
    "segbench_fixtures",
    "segbench",
    "segbench.strategies",
    "segbench.cards",
    "segbench.drivers",
)
HANDED_OUT = {"dut.debugger": Debugger, "dut.debugger.instruction": Instruction}  # never made by users
MADE_ONLY_BY_US = {"Dut", "Script", "Seat", "Screen", "Snapshot", "Gesture", "Debugger", "Instruction"}
MADE_ONLY_BY_US |= {"Monitor", "Press", "Setup", "Sound", "State", "Turn", "View"}
ONLY_DECLARED = (Part, Cases, Condition, Matcher)  # users make these, and the engine alone looks inside
AS_FAR_AS_NAMED = {"AutoOff", "Monitor", "Press", "Setup", "Sound", "Turn", "View"}
# Of these, only the members that the manual names are promised.
IN_PART = {
    "dut.fields": (Fields, {"number"}),
    "script.turn": (Turn, {"views", "on", "values"}),
    "script.after": (View, {"__getitem__", "screen", "lit"}),
}
PINNED = Path(__file__).with_name("public.txt")


def signature(function):
    parameters = [
        each.replace(annotation=each.empty, default=each.default if len(repr(each.default)) < 40 else "...")
        for each in inspect.signature(function).parameters.values()
        if each.name != "self"
    ]
    return str(inspect.Signature(parameters))


def attributes_of(kind):
    """With those that its methods set on an instance."""
    module = ast.parse(inspect.getsource(inspect.getmodule(kind)))
    bodies = [node for node in module.body if isinstance(node, ast.ClassDef) and node.name == kind.__name__]
    nodes = [node for body in bodies for node in ast.walk(body)]
    stores = [node for node in nodes if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store)]
    stored = [node.attr for node in stores if ast.unparse(node.value) == "self"]
    return {*vars(kind), *inspect.get_annotations(kind), *stored}


def is_ours(kind):
    return kind.__module__.partition(".")[0] in MODULES


def named_in_the_manual():
    spans = [span for page in ("spec.md", "parts.md") for span in code_spans(DOCS / "reference" / page)]
    return {"__getitem__", *re.findall(r"\w+", " ".join(spans))}


def class_lines(name, kind, only=None):
    own_bases = [base for base in kind.__mro__ if is_ours(base)]
    takes_arguments = (
        any("__init__" in vars(base) for base in own_bases) and kind.__name__ not in MADE_ONLY_BY_US
    )
    yield name + (signature(kind.__init__) if takes_arguments else "")
    if issubclass(kind, BaseException):
        yield f"{name} extends {next(base for base in kind.__mro__ if not is_ours(base)).__name__}"
    members = {member for base in own_bases for member in attributes_of(base)}
    if only:
        members &= only
    elif kind.__name__ in AS_FAR_AS_NAMED:
        members = members & named_in_the_manual() - {"check", "clauses", "play", "procedures", "watch"}
    elif issubclass(kind, ONLY_DECLARED):
        members = set()
    for member in sorted(members - ENGINE_MEMBERS):
        if not member.startswith("_") or member in ("__enter__", "__getitem__"):
            value = getattr(kind, member, None)
            yield f"{name}.{member}{signature(value) if inspect.isroutine(value) and callable(value) else ''}"


def python_lines():
    for module in map(import_module, MODULES):
        for name in sorted(module.__all__):
            value, full_name = getattr(module, name), f"{module.__name__}.{name}"
            if inspect.isclass(value):
                yield from class_lines(full_name, value)
            else:
                yield full_name + (signature(value) if callable(value) else "")
    for name, kind in HANDED_OUT.items():
        yield from class_lines(name, kind)
    for name, (kind, only) in IN_PART.items():
        yield from list(class_lines(name, kind, only))[1:]


def command_lines(command, words):
    arguments = [each for each in command.params if each.param_type_name == "argument"]
    yield " ".join([words, *(usage(each, each.metavar.strip("[].")) for each in arguments)])
    for option in command.params:
        if option not in arguments:
            for name in (*option.opts, *option.secondary_opts):
                yield f"{words} {usage(option, name if option.is_flag else f'{name} VALUE')}"
    for name, subcommand in sorted(getattr(command, "commands", {}).items()):
        yield from command_lines(subcommand, f"{words} {name}")


def usage(parameter, text):
    default = "" if parameter.default is None or parameter.default is False else f" = {parameter.default}"
    repeats = "..." if parameter.multiple or parameter.nargs == -1 else ""
    return f"{text}{repeats}" if parameter.required else f"[{text}{default}]{repeats}"


def pytest_lines():
    found = []

    class Parser:
        def getgroup(self, *names):
            return self

        def addoption(self, *names, **settings):
            found.extend(f"pytest option {name}" for name in names)

        def addini(self, name, *more, **settings):
            found.append(f"pytest ini {name}")

    pytest_plugin.pytest_addoption(Parser())
    fixtures = [
        name for name, value in vars(pytest_plugin).items() if "fixture" in type(value).__name__.lower()
    ]
    markers = [f"pytest marker segbench({option}=)" for option in pytest_plugin.MARKER_OPTIONS]
    return found + markers + [f"pytest fixture {name}" for name in fixtures if not name.startswith("_")]


def public_lines():
    return [*python_lines(), *command_lines(typer.main.get_command(app), "$ segbench"), *pytest_lines()]


def test_nothing_public_has_gone_or_changed():
    now = public_lines()
    assert [line for line in PINNED.read_text("utf-8").splitlines() if line not in now] == []


def test_the_plug_for_openhtf_is_as_released():
    """Apart from public.txt, since it can be imported only with its extra."""
    require_library("openhtf")
    module = import_module("segbench.openhtf")
    functions = (module.dut_plug, module.DutPlug.phase, module.DutPlug.validation)
    assert module.__all__ == ["DutPlug", "dut_plug"]
    assert list(map(signature, functions)) == [
        "(device='ht113ra', **options)",
        "(function)",
        "(*, hands=None, seconds=None, clauses=(), depth=1, require_all=False, fail_on_noted=False)",
    ]


def test_nothing_has_become_public_by_accident():
    pinned = PINNED.read_text("utf-8").splitlines()
    assert [line for line in public_lines() if line not in pinned] == []
