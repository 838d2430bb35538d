"""Serves a page on loopback. It can press real keys and write files, so it trusts no other site."""

import os
import re
import socket
import threading
import webbrowser
from collections.abc import Iterable
from pathlib import Path

import uvicorn
from starlette.applications import Starlette
from starlette.datastructures import Headers
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import BaseRoute, Route
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.websockets import WebSocket

from segbench.support.errors import InputError

_LOOPBACK = "127.0.0.1"
_LOCAL_HOST = re.compile(r"(127\.0\.0\.1|localhost)(:[0-9]{1,5})?")  # a tunnel may change the port
_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript"}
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


def announce(name: str, listener: socket.socket, no_browser: bool) -> None:
    print(f"{name} is at {url_of(listener)}  (Ctrl-C ends it)", flush=True)
    if not no_browser:  # some browsers do not return until they are closed
        threading.Thread(target=webbrowser.open, args=[url_of(listener)], daemon=True).start()


def page_server(paths: Iterable[Path], route: BaseRoute) -> uvicorn.Server:
    """Serves those files and that route. Run it with `run([listener])`."""
    files = {path.name: path for path in paths}

    async def file(request: Request) -> Response:
        path = files.get(request.path_params.get("name", "index.html"))
        if path is None or path.suffix not in _TYPES:
            return PlainTextResponse("There is no such page.", 404, _HEADERS)
        return Response(path.read_bytes(), 200, _HEADERS, _TYPES[path.suffix])

    routes = [Route("/", file), route, Route("/{name}", file)]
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
