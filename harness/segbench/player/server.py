"""Serves the page on loopback. It can press the keys of real hardware, so it trusts no other site."""

import asyncio
import json
import os
import re
import socket
from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path

import uvicorn
from starlette.applications import Starlette
from starlette.datastructures import Headers
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route, WebSocketRoute
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.websockets import WebSocket, WebSocketDisconnect

from segbench.player.commands import parse_command
from segbench.player.player import Player, Tab
from segbench.support.errors import InputError

_LOOPBACK = "127.0.0.1"
_LOCAL_HOST = re.compile(r"(127\.0\.0\.1|localhost)(:[0-9]{1,5})?")  # a tunnel may change the port
_PAGE = Path(__file__).parent / "page"
_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript"}
_SEND_EVERY = 1 / 50
_LONGEST_COMMAND = 4096
_HEADERS = {
    # A face's styles are inline, but they can fetch nothing.
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; "
    "img-src data:; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


def listen(port: int) -> socket.socket:
    try:
        return socket.create_server((_LOOPBACK, port))
    except OSError as error:
        cause = os.strerror(error.errno or 0).lower()
        raise InputError(
            f"cannot listen on port {port}: {cause}; leave out --port to take a free one"
        ) from None


def url_of(listener: socket.socket) -> str:
    return f"http://{_LOOPBACK}:{listener.getsockname()[1]}/"


def server_for(player: Player) -> uvicorn.Server:
    """Run it with `run([listener])`."""
    files = {path.name: path for path in (*_PAGE.iterdir(), _PAGE.parents[1] / "render/viewer/glass.js")}

    async def file(request: Request) -> Response:
        path = files.get(request.path_params.get("name", "index.html"))
        if path is None or path.suffix not in _TYPES:
            return PlainTextResponse("There is no such page.", 404, _HEADERS)
        return Response(path.read_bytes(), 200, _HEADERS, _TYPES[path.suffix])

    routes = [Route("/", file), WebSocketRoute("/unit", partial(_converse, player)), Route("/{name}", file)]
    config = uvicorn.Config(
        _OwnPageOnly(Starlette(routes=routes)),
        lifespan="off",
        log_config=None,
        log_level="error",
        proxy_headers=False,
        ws_max_size=_LONGEST_COMMAND,
        ws_per_message_deflate=False,
        # A browser that has hung, or a tunnel that has dropped, closes nothing.
        ws_ping_interval=2,
        ws_ping_timeout=8,
        timeout_graceful_shutdown=2,
    )
    return uvicorn.Server(config)


class _OwnPageOnly:
    """Host stops a site whose name has been pointed at loopback. Origin stops every other site."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        headers = Headers(scope=scope)
        host, is_socket = headers.get("host", ""), scope["type"] == "websocket"
        is_local = _LOCAL_HOST.fullmatch(host)
        origin = headers.get("origin", None if is_socket else f"http://{host}")
        if is_local and origin == f"http://{host}":
            await self._app(scope, receive, send)
        elif is_socket:
            await WebSocket(scope, receive, send).close()
        else:
            refusal = PlainTextResponse("segbench answers only its own page, on 127.0.0.1.", 403, _HEADERS)
            await refusal(scope, receive, send)


async def _converse(player: Player, websocket: WebSocket) -> None:
    await websocket.accept()
    tab = player.open_tab()
    informing = asyncio.create_task(_keep_informed(player, tab, websocket))
    try:
        while (message := await websocket.receive())["type"] == "websocket.receive":
            try:
                player.submit(tab, parse_command(message.get("text") or ""))
            except InputError as error:
                tab.replies.append({"error": str(error)})
    finally:
        player.close_tab(tab)
        informing.cancel()


async def _keep_informed(player: Player, tab: Tab, websocket: WebSocket) -> None:
    """Sends what has changed in the latest view, so a slow tab skips views and nothing piles up."""
    sent: Mapping[str, object] = {}
    with suppress(WebSocketDisconnect, RuntimeError):  # Starlette raises the second after a close
        await websocket.send_text(json.dumps({"layout": player.layout}))
        while True:
            view = player.view
            while tab.replies:
                await websocket.send_text(json.dumps(tab.replies.popleft()))
            news = {name: part for name, part in view.items() if name not in sent or sent[name] != part}
            if tones := [tab.tones.popleft() for _ in range(len(tab.tones))]:
                news["tones"] = tones
            if news:
                await websocket.send_text(json.dumps(news))
            sent = view
            await asyncio.sleep(_SEND_EVERY)
