"""Writes a function in the host's machine code, through LLVM. It knows nothing of the chip.

Numba takes seconds over a function, which is too long for one that is made to suit each ROM.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

import llvmlite.binding as llvm
from llvmlite import ir

_WORD = ir.IntType(64)
_ADDRESS = ir.IntType(8).as_pointer()


def _operator(instruction: str, reflected: bool = False) -> Callable[["Word", "Value"], "Word"]:
    def write(word: "Word", other: "Value") -> "Word":
        left, right = (other, word) if reflected else (word, other)
        return Word(word.builder, getattr(word.builder, instruction)(_raw(left), _raw(right)))

    return write


class Word:
    """A 64-bit number that is known only when the function runs. Its operators write instructions."""

    def __init__(self, builder: Any, raw: Any) -> None:
        self.builder, self.raw = builder, raw

    def __bool__(self) -> bool:
        raise TypeError("a Word has no value yet; use `choose` or `only_if`")

    __add__ = __radd__ = _operator("add")
    __and__ = __rand__ = _operator("and_")
    __or__ = __ror__ = _operator("or_")
    __xor__ = __rxor__ = _operator("xor")
    __mul__ = __rmul__ = _operator("mul")
    __sub__, __rsub__ = _operator("sub"), _operator("sub", reflected=True)
    __lshift__, __rlshift__ = _operator("shl"), _operator("shl", reflected=True)
    __rshift__, __rrshift__ = _operator("lshr"), _operator("lshr", reflected=True)


Value = Word | int


def _raw(value: Value) -> Any:
    return value.raw if isinstance(value, Word) else _WORD(int(value))


class Label(NamedTuple):
    block: Any
    arriving: Mapping[str, Any]  # each variable, as a phi node


class Compiled(NamedTuple):
    address: int
    engine: Any  # which frees the code when it is dropped


class Function:
    """A function being written. It takes pointers and then numbers, and returns a number.

    `variables` holds each variable's value at the place being written. The first label fixes their names.
    """

    def __init__(self, pointers: int, numbers: int) -> None:
        signature = ir.FunctionType(_WORD, [_ADDRESS] * pointers + [_WORD] * numbers)
        self._function = ir.Function(ir.Module(), signature, "main")
        self._builder = ir.IRBuilder(self._function.append_basic_block())
        self.pointers = self._function.args[:pointers]
        self.numbers = [self._word(raw) for raw in self._function.args[pointers:]]
        self.variables: dict[str, Value] = {}

    def compare(self, left: Value, relation: str, right: Value) -> Word:
        """1 or 0."""
        return self._word(self._builder.zext(self._test(left, relation, right), _WORD))

    def choose(self, condition: Value, if_so: Value, if_not: Value) -> Value:
        if isinstance(condition, int):
            return if_so if condition else if_not
        return self._word(self._builder.select(self._test(condition, "!=", 0), _raw(if_so), _raw(if_not)))

    def load(self, pointer: Any, offset: Value, size: int) -> Word:
        return self._word(self._builder.zext(self._builder.load(self._place(pointer, offset, size)), _WORD))

    def store(self, pointer: Any, offset: Value, size: int, value: Value) -> None:
        builder = self._builder
        builder.store(builder.trunc(_raw(value), ir.IntType(8 * size)), self._place(pointer, offset, size))

    def label(self) -> Label:
        builder = ir.IRBuilder(self._function.append_basic_block())
        return Label(builder.block, {name: builder.phi(_WORD) for name in self.variables})

    def write_at(self, label: Label) -> None:
        self._builder.position_at_end(label.block)
        self.variables = {name: self._word(phi) for name, phi in label.arriving.items()}

    def go_to(self, label: Label) -> None:
        for name, phi in label.arriving.items():
            phi.add_incoming(_raw(self.variables[name]), self._builder.block)
        self._builder.branch(label.block)

    def leave(self, result: Value) -> None:
        self._builder.ret(_raw(result))

    @contextmanager
    def only_if(self, condition: Value, rarely: bool = False) -> Iterator[None]:
        """The body must end in `go_to` or `leave`."""
        body, rest = self._function.append_basic_block(), self._function.append_basic_block()
        branch = self._builder.cbranch(self._test(condition, "!=", 0), body, rest)
        if rarely:
            branch.set_weights([1, 1000])
        variables = dict(self.variables)
        self._builder.position_at_end(body)
        yield
        self._builder.position_at_end(rest)
        self.variables = variables

    def cases(self, value: Value, choices: Sequence[int]) -> Iterator[int]:
        """Gives each choice in turn, for its code to be written. The value must be one of them."""
        otherwise = self._function.append_basic_block()
        ir.IRBuilder(otherwise).unreachable()
        switch, variables = self._builder.switch(_raw(value), otherwise), self.variables
        for choice in choices:
            self._builder.position_at_end(self._function.append_basic_block())
            switch.add_case(int(choice), self._builder.block)
            self.variables = dict(variables)
            yield choice

    def compile(self) -> Compiled:
        llvm.initialize_native_target()
        llvm.initialize_native_asmprinter()
        machine = llvm.Target.from_triple(llvm.get_process_triple()).create_target_machine(opt=1, jit=True)
        module = llvm.parse_assembly(str(self._function.module))
        module.triple = machine.triple
        module.verify()
        engine = llvm.create_mcjit_compiler(module, machine)
        engine.finalize_object()
        return Compiled(engine.get_function_address(self._function.name), engine)

    def _word(self, raw: Any) -> Word:
        return Word(self._builder, raw)

    def _test(self, left: Value, relation: str, right: Value) -> Any:
        return self._builder.icmp_signed(relation, _raw(left), _raw(right))

    def _place(self, pointer: Any, offset: Value, size: int) -> Any:
        address = self._builder.gep(pointer, [_raw(offset)])
        return self._builder.bitcast(address, ir.IntType(8 * size).as_pointer())
