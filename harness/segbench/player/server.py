"""Serves the page of `play`, and keeps each tab informed."""

import asyncio
import json
from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path

import uvicorn
from starlette.routing import WebSocketRoute
from starlette.websockets import WebSocket, WebSocketDisconnect

from segbench.player.commands import parse_command
from segbench.player.loopback import page_server
from segbench.player.player import Player, Tab
from segbench.support.errors import InputError

_PAGE = Path(__file__).parent / "page"
_SEND_EVERY = 1 / 50


def server_for(player: Player) -> uvicorn.Server:
    files = *_PAGE.iterdir(), _PAGE.parents[1] / "render/viewer/glass.js"
    return page_server(files, WebSocketRoute("/unit", partial(_converse, player)))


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
