"""What a failed test shows and leaves behind."""

import hashlib
import re
from pathlib import Path
from typing import TYPE_CHECKING

import pytest

from segbench.support.errors import InputError
from segbench.support.inputs import is_same_file

if TYPE_CHECKING:
    from segbench.dut.session import Session


def file_name(text: str) -> str:
    safe = re.sub(r"[^A-Za-z0-9_.]+", "-", text).strip("-.")[:100]
    # Cases that differ only in punctuation or letter case must not share a file, on any file system.
    return safe if safe == text.lower() else f"{safe}-{hashlib.sha256(text.encode()).hexdigest()[:6]}"


def result_path(item: pytest.Item, suffix: str) -> Path:
    chosen = item.config.getoption("--segbench-results")
    folder = (
        item.config.invocation_params.dir / chosen if chosen else item.config.rootpath / "segbench-results"
    )
    return Path(folder, file_name(item.nodeid.replace(".py::", ".").replace("/", ".")) + suffix)


def trim_to_the_test(error: BaseException) -> None:
    package, traceback = str(Path(__file__).parents[1]), error.__traceback__
    last_outside = traceback
    while traceback:
        if not traceback.tb_frame.f_code.co_filename.startswith(package):
            last_outside = traceback
        traceback = traceback.tb_next
    if last_outside:
        last_outside.tb_next = None


def save_evidence(item: pytest.Item, session: "Session", failure: str) -> str:
    from segbench.observe.field_text import describe_moment
    from segbench.support.files import write_file

    lines = []
    trace, picture = result_path(item, ".jsonl"), result_path(item, ".png")
    try:
        if not (session.recording_path and is_same_file(trace, session.recording_path)):
            session.save_trace(trace)
        lines.append(f"Trace: {trace}")
        session.save_png(picture)
        lines.append(f"Glass: {picture}")
        if jpeg := session.target.camera_jpeg(session.target.time):
            write_file(frame := result_path(item, ".jpg"), jpeg)
            lines.append(f"Camera: {frame}")
        moment = describe_moment(session.time, session.fields)
        if moment.partition("\n")[0] not in failure:
            lines.insert(0, moment)
    except InputError as error:
        lines.append(f"Not saved: {error}")
    return "\n".join(lines)
