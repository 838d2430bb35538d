"""Asks which camera reads the glass."""

from segbench.drivers.registry import find_driver
from segbench.jobs.bench_init.draft import Draft, Table
from segbench.jobs.bench_init.interview import Interview
from segbench.support.errors import InputError, quoted

TITLE = "A webcam, or a phone that streams video"


def ask_camera(talk: Interview, draft: Draft) -> Draft:
    find_driver("camera", draft.path.parent)  # which says how to get the extra
    from segbench.drivers.webcams import is_url, webcams

    def typed_in(text: str) -> str:
        if not is_url(text):
            raise InputError(
                f"{quoted(text)} is neither in the list nor a URL such as http://HOST:PORT/video"
            )
        return text

    # Linux has several numbers for a camera, and the lowest has its video.
    numbers = {each.title: each.number for each in reversed(webcams())}
    options = {title: f"number {numbers[title]}" for title in sorted(numbers, key=numbers.__getitem__)}
    hint = "Choose one, or type a stream's URL." if options else "None was found, so type a stream's URL."
    source = talk.choose(f"Which camera? {hint}", options, None, typed_in)
    notes = {"source": "a webcam's name or number, or a stream's URL"}
    table = Table(
        "The glass: see docs/reference/live-camera.md", {"driver": "camera", "source": source}, notes
    )
    return draft.having(display=table)
