"""Runs the stages of a job on a bench one after another, and joins their records."""

import logging
from collections.abc import Callable, Mapping
from typing import NamedTuple

from segbench.spec.record import Record, joined
from segbench.support.errors import NoVerdict

Stage = Callable[[list[Record]], Record]  # given the records of the stages before it

_log = logging.getLogger(__name__)


class StagedRun(NamedTuple):
    record: Record
    left: list[str]  # the stages that were not finished
    trouble: str | None = None  # what went wrong on the bench


def run_stages(
    stages: Mapping[str, Stage],
    may_go_on: Callable[[list[Record]], bool],
    vetted: Callable[[Record], Record] = lambda record: record,
) -> StagedRun:
    records: list[Record] = []
    for name, stage in stages.items():
        left = list(stages)[len(records) :]
        if records and not may_go_on(records):
            return StagedRun(joined(records), left)
        _log.info("stage %s begins", name)
        try:
            records.append(vetted(stage(records)))
        except NoVerdict as trouble:
            _log.info("stage %s ends with no verdict: %s", name, trouble)
            if not records:
                raise
            return StagedRun(joined(records), left, str(trouble))
        _log.info("stage %s ends: %s", name, records[-1].outcome)
    return StagedRun(joined(records), [])
