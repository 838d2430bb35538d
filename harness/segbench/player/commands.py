"""What a page may ask for."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, ValidationError

from segbench.support.errors import InputError


class _Command(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)


class SetKey(_Command):
    do: Literal["key"]
    key: str
    down: bool


class SetSwitch(_Command):
    do: Literal["pause", "power", "debug"]
    on: bool


class SetSpeed(_Command):
    do: Literal["speed"]
    speed: float = Field(ge=0.01, le=100)


class SingleStep(_Command):
    do: Literal["step"]
    count: int = Field(ge=-10_000, le=10_000)


class SetStop(_Command):
    do: Literal["breakpoint", "watch"]
    name: str = Field(max_length=300)
    on: bool


class WriteRam(_Command):
    do: Literal["write"]
    text: str = Field(max_length=600)


class Plain(_Command):
    do: Literal["restart", "record", "run-back", "present"]


Command = SetKey | SetSwitch | SetSpeed | SingleStep | SetStop | WriteRam | Plain
_ADAPTER: TypeAdapter[Command] = TypeAdapter(Annotated[Command, Field(discriminator="do")])


def parse_command(text: str | bytes) -> Command:
    try:
        return _ADAPTER.validate_json(text)
    except ValidationError as error:
        raise InputError(f"the page asked for something unknown: {error.errors()[0]['msg']}") from None
