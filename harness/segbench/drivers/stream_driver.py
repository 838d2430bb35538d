"""What the drivers of a camera and of a microphone share."""

from contextlib import closing
from typing import Annotated, Literal

from pydantic import Field

from segbench.drivers.driver import BadSetting, Context, Driver
from segbench.drivers.live_stream import LiveStream, Source
from segbench.drivers.webcams import SCHEMES, is_url

SourceName = Annotated[str, Field(min_length=1, coerce_numbers_to_str=True)]


class StreamDriver(Driver):
    class Settings(Driver.Settings):
        source: SourceName | None = None
        options: dict[str, Annotated[str, Field(coerce_numbers_to_str=True)]] = {}

    ADDRESS = "source"
    NEVER_HANGS = True
    settings: Settings

    def __init__(self, settings: Settings, bench: Context) -> None:
        super().__init__(settings, bench)
        if settings.source and "://" in settings.source and not is_url(settings.source):
            raise BadSetting("source", f"a stream's address begins with one of {', '.join(SCHEMES)}")

    def _source_name(self, wanted: str) -> str:
        """It may be left out until now, for a virtual bench to fill in."""
        if self.settings.source is None:
            raise BadSetting("source", f"give {wanted}")
        return self.settings.source

    def _open_stream(self, source: Source, kind: Literal["audio", "video"]) -> LiveStream:
        stream = LiveStream(source, kind, self.bench.clock, self.settings.timeout_s)
        self.identity = "a stream" if is_url(source.name) else source.shown
        return self._resources.enter_context(closing(stream))
