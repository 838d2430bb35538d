"""Matches a statement to the instruction set, with the shorthands for named RAM and tables."""

import re

from ht1130 import isa
from ht1130.assembler.emitter import Emitter
from ht1130.assembler.errors import SourceError
from ht1130.assembler.expressions import RESERVED
from ht1130.assembler.items import Branch, TableRead
from ht1130.assembler.preprocessor import split_arguments

MNEMONICS = frozenset(syntax.split()[0].lower() for syntax in isa.BY_SYNTAX)


def shape_of(operand: str) -> tuple[str, str | None]:
    """An operand as the instruction table writes it, and the expression inside it, if any."""
    compact = re.sub(r"\s", "", operand).upper()
    if RESERVED.fullmatch(compact) or compact in ("[R1R0]", "[R3R2]"):
        return compact, None
    if operand.startswith("[") and operand.endswith("]"):
        return "[x]", operand[1:-1]
    return "x", operand


def emit_instruction(out: Emitter, mnemonic: str, arguments: str) -> None:
    mnemonic, operands = mnemonic.upper(), split_arguments(arguments)
    shapes = [shape_of(operand)[0] for operand in operands]
    if mnemonic == "READ" and shapes in (["R4A", "x"], ["MR0A", "x"]):
        out.add(TableRead(out.line, shapes[0], out.expression(operands[1])))
        return
    plain = _syntax(mnemonic, shapes) in isa.BY_SYNTAX
    if mnemonic == "MOV" and len(shapes) == 2 and not plain and _moves_through_a(*shapes):
        emit_instruction(out, "MOV", f"A,{operands[1]}")
        emit_instruction(out, "MOV", f"{operands[0]},A")
        return

    instruction = isa.BY_SYNTAX.get(_syntax(mnemonic, shapes))
    if instruction is None:
        forms = "; ".join(syntax for syntax in isa.BY_SYNTAX if syntax.split()[0] == mnemonic)
        raise SourceError(out.line, f"{mnemonic} does not take {arguments.strip()!r}. Its forms are: {forms}")
    if not isa.exists_on(out.model, instruction):
        raise SourceError(out.line, f"an {out.model.name} has no port {instruction.port}")
    value = None
    for shape, text in map(shape_of, operands):
        if text is not None:
            value = out.expression(text)
            if shape == "[x]":
                out.op("MOV R1R0,x", value)
                value = None
    if instruction.form is isa.NEAR and value:
        out.add(Branch(out.line, instruction, value))
    else:
        out.op(instruction.syntax, value)


def _syntax(mnemonic: str, shapes: list[str]) -> str:
    return f"{mnemonic} {','.join(shapes)}".strip().replace("[x]", "[R1R0]")


def _moves_through_a(destination: str, source: str) -> bool:
    return all(_syntax("MOV", pair) in isa.BY_SYNTAX for pair in (["A", source], [destination, "A"]))
