"""What a bench has no part for, and what that leaves unexercised."""

from contextlib import suppress

from segbench.dut.session import Session
from segbench.spec.record import Record, with_doubt
from segbench.support.errors import MissingPart


def pressable_keys(session: Session) -> list[str]:
    keys = []
    for key in session.device.keys:
        with suppress(MissingPart):
            session.target.require_key(key)
            keys.append(key)
    return keys


def with_gaps_explained(record: Record, session: Session) -> Record:
    """Says what the bench lacks, if a required clause went unexercised."""
    is_short = any(each.required and each.verdict == "unexercised" for each in record.clauses)
    if not (is_short and (gaps := _gaps(session))):
        return record
    remedy = "add to the bench, or choose clauses with --clause"
    return with_doubt(record, f"some clauses were not exercised, since {' and '.join(gaps)}; {remedy}")


def _gaps(session: Session) -> list[str]:
    probed, pressable, gaps = session.target.probed, pressable_keys(session), []
    if session.device.keys and not pressable:
        gaps.append("the bench cannot press keys")
    elif unwired := [key for key in session.device.keys if key not in pressable]:
        gaps.append(f"nothing is wired to {', '.join(unwired)}")
    if pressable and not probed.only_these_keys:
        gaps.append("an operator works the keys")
    elif probed.is_too_rough:
        gaps.append(f"the bench's timing may be more than {max(0, probed.roughest_timing):g} s out")
    gaps += ["the bench has no sound part"] * (not probed.tones)
    return gaps + ["the bench has no power switch"] * (not probed.power)
