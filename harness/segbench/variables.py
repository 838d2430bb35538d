"""Values in a firmware's RAM that a test may replace, as the device file describes them."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, Self

from pydantic import Field, model_validator

from segbench.support.errors import InputError
from segbench.support.settings import Section

Value = int | str


@dataclass(frozen=True)
class Variable(ABC):
    """How a value lies in nibbles of RAM, and the place in the program at which it is safe to replace."""

    IS_QUEUED: ClassVar[bool] = False  # each value waits its turn; otherwise the last one given wins

    name: str
    at: str  # a label
    addresses: tuple[str, ...]  # symbols, each of the first of `length` nibbles
    length: int

    @abstractmethod
    def encode(self, value: Value) -> Sequence[int]:
        """The nibbles at all the addresses in turn. Raises `InputError` if it cannot hold the value."""

    @abstractmethod
    def decode(self, nibbles: Sequence[int]) -> Value | None: ...


@dataclass(frozen=True)
class NumberVariable(Variable):
    """A digit a nibble, with the units first. Each address holds a copy."""

    base: int
    minimum: int = 0

    def encode(self, value: Value) -> Sequence[int]:
        largest = self.base**self.length - 1
        if isinstance(value, bool) or not isinstance(value, int):
            raise InputError(f"the {self.name} must be an int, not the {type(value).__name__} {value}")
        if not self.minimum <= value <= largest:
            raise InputError(f"the {self.name} must be from {self.minimum} to {largest}, not {value}")
        return [value // self.base**place % self.base for place in range(self.length)] * len(self.addresses)

    def decode(self, nibbles: Sequence[int]) -> int | None:
        digits = nibbles[: self.length]
        value: int = sum(digit * self.base**place for place, digit in enumerate(digits))
        return value if value >= self.minimum and max(digits) < self.base else None


class VariableSettings(Section):
    at: str
    address: str
    digits: int | None = Field(None, ge=1, le=16)
    nibbles: int | None = Field(None, ge=1, le=14)

    @model_validator(mode="after")
    def _has_one_length(self) -> Self:
        if (self.digits is None) == (self.nibbles is None):
            raise ValueError("give either digits, for a decimal number, or nibbles, for a binary one")
        return self

    def variable(self, name: str) -> NumberVariable:
        length, base = (self.digits, 10) if self.digits else (self.nibbles or 0, 16)
        return NumberVariable(name, self.at, (self.address,), length, base)
