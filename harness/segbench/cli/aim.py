"""`segbench aim`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from segbench.cli.common import DeviceName, NoBrowser, PagePort, output_option
from segbench.cli.log_option import Log, start_log
from segbench.support.errors import InputError, warn


def aim(
    device_name: DeviceName,
    file: Annotated[Path | None, Argument(metavar="FILE", help="A photograph or a film.")] = None,
    bench: Annotated[
        str | None, Option("--bench", metavar="BENCH", help="Show the live camera of this bench.")
    ] = None,
    output: Annotated[Path | None, output_option("Save into this new device folder.", "DIR")] = None,
    port: PagePort = 0,
    no_browser: NoBrowser = False,
    log: Log = None,
) -> None:
    """See in the browser how a camera reads the glass, and drag the face into place."""
    if (file is None) == (bench is None):
        raise InputError("give either a photograph or a film, or --bench for a live camera")
    start_log(log, [file])

    from segbench.aim.aiming import Aiming
    from segbench.aim.saving import Destination
    from segbench.aim.server import serving
    from segbench.aim.sources import open_source
    from segbench.device.device import load_device
    from segbench.player.loopback import announce, listen

    device = load_device(device_name)
    destination = Destination(device, output)
    with listen(port) as listener, open_source(device, file, bench) as source:
        aiming = Aiming(device, source, destination)
        try:
            with serving(aiming, listener):
                announce(device.name, listener, no_browser)
                while True:
                    source.keep_up()
        finally:
            if aiming.has_changes:
                warn("the last changes on the page were not saved")
