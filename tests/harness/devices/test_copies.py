"""A user can copy a built-in device's folder and change it."""

import ast
import shutil
from importlib import import_module

import pytest

from segbench.device.device import built_in_devices, load_device
from segbench.spec.spec import Spec

FOLDERS = {name: path.parent for name, path in built_in_devices().items()}
PUBLIC = {name: set(import_module(name).__all__) for name in ("segbench", "segbench.cards")}
every_device = pytest.mark.parametrize("name", FOLDERS)


def private_imports(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (each.name for each in node.names if each.name.startswith(("segbench.", "ht1130")))
        elif isinstance(node, ast.ImportFrom) and (node.module or "").startswith(("segbench", "ht1130")):
            public = PUBLIC.get(node.module, ())
            yield from (f"{node.module}.{each.name}" for each in node.names if each.name not in public)


@every_device
def test_the_reader_and_the_spec_import_only_public_names(name):
    files = [path for path in FOLDERS[name].rglob("*.py") if path.parent.name != "learner"]
    assert len(files) > 5
    assert [(path.name, each) for path in files for each in private_imports(path)] == []


@every_device
def test_a_copy_is_judged_by_its_own_files(name, tmp_path):
    copy = shutil.copytree(FOLDERS[name], tmp_path / "mine", ignore=shutil.ignore_patterns("__pycache__"))
    clauses, first = copy / "spec/clauses.py", load_device(name).spec.load(Spec).CLAUSES[-1]
    with clauses.open("a", encoding="utf-8") as file:
        file.write(f"CLAUSES = [each for each in CLAUSES if each.id != {first.id!r}]\n")

    assert first.id not in [each.id for each in load_device(copy / "device.toml").spec.load(Spec).CLAUSES]
    assert first in load_device(name).spec.load(Spec).CLAUSES
