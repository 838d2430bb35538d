"""Serves the page. It sends one command at a time, and each is answered with the whole view."""

import json
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Annotated, Literal

import numpy as np
from pydantic import Field, ValidationError
from starlette.concurrency import run_in_threadpool
from starlette.routing import WebSocketRoute
from starlette.websockets import WebSocket, WebSocketDisconnect

from segbench.aim.aiming import Aiming
from segbench.aim.view import view_of
from segbench.camera.frames import Frame
from segbench.player.loopback import page_server
from segbench.support.errors import InputError
from segbench.support.settings import Section

_PAGE = Path(__file__).parent / "page"
_Pixels = Annotated[float, Field(ge=-1e5, le=1e5)]
_Point = tuple[_Pixels, _Pixels]


class _Command(Section):
    do: Literal["look", "seek", "place", "move", "undo", "reset", "save", "restart"]
    t: float = Field(0, ge=0)
    corners: tuple[_Point, _Point, _Point, _Point] = ((0, 0),) * 4
    part: str = ""
    by: _Point = (0, 0)


@contextmanager
def serving(aiming: Aiming, listener: socket.socket) -> Iterator[None]:
    """In a thread, since a bench needs the main one."""
    files = *_PAGE.iterdir(), _PAGE.parents[1] / "player/page/dom.js"
    turn = threading.Lock()
    server = page_server(files, WebSocketRoute("/aim", partial(_converse, aiming, turn)))
    thread = threading.Thread(target=server.run, args=[[listener]])
    thread.start()
    try:
        yield
    finally:
        server.should_exit = True
        with turn:  # a face that is being saved is finished
            pass
        thread.join()


async def _converse(aiming: Aiming, turn: threading.Lock, websocket: WebSocket) -> None:
    sent: Frame | None = None

    def answer(text: str) -> str:
        nonlocal sent
        with turn:
            try:
                reply = {"news": _obey(aiming, text)}
            except InputError as error:
                reply = {"error": str(error)}
            view, sent = view_of(aiming, with_image=aiming.frame is not sent), aiming.frame
        return json.dumps(view | reply)

    await websocket.accept()
    with suppress(WebSocketDisconnect):
        while (message := await websocket.receive())["type"] == "websocket.receive":
            await websocket.send_text(await run_in_threadpool(answer, message.get("text") or ""))


def _obey(aiming: Aiming, text: str) -> str | None:
    try:
        command = _Command.model_validate_json(text)
    except ValidationError:
        raise InputError("that is not a command of this page") from None
    match command.do:
        case "seek":
            aiming.source.seek(min(command.t, aiming.source.duration))
        case "place":
            aiming.place(np.array(command.corners) - 0.5)
        case "move":
            aiming.move(command.part, np.array(command.by))
        case "undo":
            aiming.undo()
        case "reset":
            aiming.reset()
        case "restart":
            aiming.source.wants_restart = aiming.source.can_restart
        case "save":
            print(news := aiming.save(), flush=True)
            return news
    aiming.refresh()
    return None
