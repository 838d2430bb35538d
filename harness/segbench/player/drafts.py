"""Keeps the recording's file up to date during play, since a program can end with no time to save."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from segbench.player.player import Player
from segbench.support.errors import InputError
from segbench.support.files import write_file

_SAVE_EVERY = 1.0


@contextmanager
def saving_drafts(player: Player, path: Path | None) -> Iterator[None]:
    if path is None or (path.exists() and not path.is_file()):  # a pipe would get every draft
        yield
        return
    over = threading.Event()

    def save() -> None:
        saved = None
        while not over.wait(_SAVE_EVERY):
            if (draft := player.draft) and draft is not saved:
                with suppress(InputError):  # it is tried again, and the last save says what is wrong
                    write_file(path, draft.for_file(path))
                    saved = draft

    thread = threading.Thread(target=save, name="drafts", daemon=True)
    thread.start()
    try:
        yield
    finally:
        over.set()
        thread.join()
