"""Writes a learned folder's device.toml, and its reader.py if the unit has words of its own."""

import inspect
from pathlib import Path

import tomlkit

from segbench.device.device import BUILT_IN_DEVICES, Device
from segbench.jobs.learn.folder import DEVICE, FACE, GLASS, READER, SOUNDS
from segbench.jobs.learn.learner import Words, built_in_owner, inherited_learner, learner_of
from segbench.observe.reader import Reader
from segbench.support import formats
from segbench.support.files import path_from
from segbench.support.settings import is_file
from segbench.support.user_code import user_errors


def device_files(folder: Path, like: Device | None, words: Words | None, has_lines: bool) -> dict[str, str]:
    """With no `words`, not even an empty mapping, the Reader keeps those that it has."""
    name = folder.resolve().name.encode(errors="replace").decode() or "learned"
    settings: dict[str, object] = {"version": formats.DEVICE.version, "name": name, "glass": GLASS}
    if is_file(folder / SOUNDS):
        settings["sounds"] = SOUNDS
    settings["face"] = FACE
    files = {}
    if like:
        learner = learner_of(like)
        with user_errors(learner):
            source = learner.reader_source(like, words) if learner else None
            fields = learner.crosscheck_fields(like, words) if learner else like.crosscheck.fields
        if source is not None:
            files[READER], settings["reader"] = source, f"{READER}:LearnedReader"
        elif like.reader is not Reader:
            path = Path(inspect.getfile(like.reader)).resolve()
            settings["reader"] = _class_setting(folder, path, like.reader.__name__)
        if like.spec:
            settings["spec"] = _class_setting(folder, like.spec.path, like.spec.name)
        if like.learner and like.learner.path != getattr(inherited_learner(like), "path", None):
            settings["learner"] = _class_setting(folder, like.learner.path, like.learner.name)
        settings |= _controls(like, has_lines)
        if like.crosscheck.fields and like.unit:
            is_built_in = like.path.is_relative_to(BUILT_IN_DEVICES)
            reference = like.name if is_built_in else path_from(folder, like.path)
            settings["crosscheck"] = {"reference": reference, "fields": fields}
    return {DEVICE: tomlkit.dumps(settings), **files}


def _class_setting(folder: Path, path: Path, class_name: str) -> str:
    """A built-in class goes by its device's name, since its file may move in any release."""
    return built_in_owner(path) or f"{path_from(folder, path)}:{class_name}"


def _controls(like: Device, has_lines: bool) -> dict[str, object]:
    controls = {
        "press_ms": tomlkit.value(f"{like.press_seconds * 1000:g}"),
        "keys": like.keys or None,
        "lines": like.lines if has_lines else None,
        "aliases": like.aliases or None,
        "steps": like.steps or None,
    }
    return {name: value for name, value in controls.items() if value is not None}
