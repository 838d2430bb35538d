"""The settings that a camera and a microphone share."""

from typing import Annotated

from pydantic import Field

from segbench.drivers.driver import BadSetting
from segbench.drivers.webcams import SCHEMES, is_url

SourceName = Annotated[str, Field(min_length=1, coerce_numbers_to_str=True)]
Options = dict[str, Annotated[str, Field(coerce_numbers_to_str=True)]]


def check_scheme(source: str | None) -> None:
    if source and "://" in source and not is_url(source):
        raise BadSetting("source", f"a stream's address begins with one of {', '.join(SCHEMES)}")
