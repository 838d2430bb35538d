"""Compiles the conditions of `if`, `until` and the like into a test and a jump."""

import re

from ht1130.assembler.emitter import Emitter
from ht1130.assembler.errors import SourceError
from ht1130.assembler.expressions import Expression
from ht1130.assembler.instructions import emit_instruction, point_at, shape_of
from ht1130.assembler.preprocessor import split_word

_FLAGS = {
    "C": "JC x",
    "NC": "JNC x",
    "TMR": "JTMR x",
    **{f"A{bit}": f"JA{bit} x" for bit in range(4)},
    **{f"R{number}": f"JNZ R{number},x" for number in (0, 1, 4)},
}
_COMPARISONS = {
    "==": ("XOR", "JZ A,x"),
    "!=": ("XOR", "JNZ A,x"),
    "<": ("SUB", "JNC x"),
    ">=": ("SUB", "JC x"),
    "&": ("AND", "JNZ A,x"),
}
_CONDITION = re.compile(r"(\[.*?\]|(?:A|R[0-4])\b)\s*(?:(==|!=|>=?|<=?|&)\s*(.+))?", re.I)


def jump_when(out: Emitter, condition: str, holds: bool, target: Expression) -> None:
    for joiner, decisive in (("or", True), ("and", False)):
        *others, last = re.split(rf"\s{joiner}\s", condition, flags=re.I)
        if others:
            past = out.new_label()
            for other in others:
                jump_when(out, other.strip(), decisive, target if holds == decisive else out.target(past))
            jump_when(out, last.strip(), holds, target)
            out.label_if_wanted(past)
            return
    word, rest = split_word(condition)
    if word == "not" and rest:
        condition, holds = rest, not holds
    test = _FLAGS.get(condition.upper()) or _emit_test(out, condition)
    out.branch(test, target, negated=not holds)


def _emit_test(out: Emitter, condition: str) -> str:
    match = _CONDITION.fullmatch(condition)
    if not match:
        raise SourceError(
            out.line,
            f"cannot read the condition {condition!r}; write a flag (C, NC, TMR, A0 to A3), or A, "
            "a register or [name], alone or followed by ==, !=, <, <=, >, >= or & and a value",
        )
    left, comparison, right = match.groups()
    if left.upper() != "A":
        emit_instruction(out, "MOV", f"A,{left}")
    if not comparison:
        return "JNZ A,x"
    if comparison in (">", "<="):
        _carry_if_greater(out, right)
        return "JC x" if comparison == ">" else "JNC x"
    mnemonic, test = _COMPARISONS[comparison]
    value = out.symbols.value_if_known(out.expression(right)) if shape_of(right)[0] == "x" else None
    if mnemonic == "AND" and value in (1, 2, 4, 8):
        return f"JA{value.bit_length() - 1} x"
    if not (mnemonic == "XOR" and value == 0):
        emit_instruction(out, mnemonic, f"A,{right}")
    return test


def _carry_if_greater(out: Emitter, right: str) -> None:
    shape, text = shape_of(right)
    if shape == "x":
        emit_instruction(out, "ADD", f"A,15 - ({right})")
        return
    if text is not None:
        point_at(out, text, keep_a=True)
    out.op("CLC")
    emit_instruction(out, "SBC", f"A,{right if text is None else '[R1R0]'}")
