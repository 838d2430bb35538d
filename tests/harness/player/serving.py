"""A player and its server, in this process."""

import threading
from contextlib import closing, contextmanager
from types import SimpleNamespace

from segbench.device.device import load_device
from segbench.emulation.target import EmulatorOptions
from segbench.player.loopback import listen, url_of
from segbench.player.player import Player
from segbench.player.scripts import PlayOptions
from segbench.player.server import server_for


def setup_of(device="ht113ra", bench=None, **options):
    return PlayOptions(load_device(device), EmulatorOptions(**options), bench and str(bench))


@contextmanager
def serving(*arguments, **options):
    with listen(0) as listener, closing(Player(setup_of(*arguments, **options))) as player:
        server = server_for(player)
        thread = threading.Thread(target=server.run, args=[[listener]])

        def stop():
            server.should_exit = True
            thread.join()

        served = SimpleNamespace(
            url=url_of(listener), port=listener.getsockname()[1], player=player, stop=stop
        )
        thread.start()
        try:
            yield served
        finally:
            stop()
