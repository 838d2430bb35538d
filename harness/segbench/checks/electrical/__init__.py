"""Electrical measurements of a unit on a bench. docs/reference/instruments.md gives each method."""

import logging

from segbench.bench.bench import Bench
from segbench.bench.limits import Limit
from segbench.checks.electrical.clock import enter_clock, sweep_supply
from segbench.checks.electrical.currents import Currents
from segbench.checks.electrical.lcd import measure_lcd
from segbench.checks.electrical.needs import against_hearing, against_playing, against_relying_on
from segbench.checks.electrical.response import Watcher, play_tune, play_tune_by_ear
from segbench.checks.electrical.sheet import (
    BIAS,
    CLOCK,
    CLOCK_SLOPE,
    DUTY,
    EVERYTHING,
    LOWEST,
    OF_THE_LCD,
    OF_THE_SWEEP,
    RUNNING,
    STANDBY,
    ResultSheet,
)
from segbench.dut.session import Session
from segbench.spec.record import Record
from segbench.support.errors import NoVerdict
from segbench_fixtures.errors import BenchError

_log = logging.getLogger(__name__)
_START_UP_SECONDS = 2.0
_DATASHEET_CHIP = "ht1130"
_DATASHEET_LIMITS = {BIAS: Limit(min=2.5, max=3.5), DUTY: Limit(min=3.5, max=4.5)}  # to the nearest whole one
_NO_STANDBY = "Your limits.standby_ua does not apply, since the device file says that the unit never sleeps."
_NO_OVP = "The supply has no over-voltage protection that could be set to supply.max_volts."
_WHOSE_LIMITS = "Every electrical limit is the user's, from the bench file"
_BUT_FOR_THE_DATASHEET = (
    ", except the LCD's bias and duty: the datasheet states only 3.0 V, 1/3 bias, 1/4 duty"
)


def measure_electrical(session: Session, quick: bool = False) -> Record:
    """Leaves the unit just switched on. If the bench fails, there is no verdict and the supply is off.

    `quick` leaves out the supply's sweep and the scope, unless the bench file sets a limit that needs them.
    """
    bench, unit = session.bench_target.bench, session.device.unit
    instruments = bench.instruments
    limits = {
        each: getattr(bench.settings.limits, each.setting) if each.setting else None for each in EVERYTHING
    }
    for slow in (OF_THE_SWEEP, OF_THE_LCD) if quick else ():
        if not any(limits[each] for each in slow):
            limits = {each: limit for each, limit in limits.items() if each not in slow}
    by_datasheet = bool(instruments.scope and BIAS in limits and unit and unit.model.name == _DATASHEET_CHIP)
    if by_datasheet:
        limits |= _DATASHEET_LIMITS
    never_sleeps = session.device.steps.get("standby") == ""
    remarks = [_NO_STANDBY] if never_sleeps and limits.pop(STANDBY) else []
    remarks += [_NO_OVP] if instruments.supply and not instruments.supply.has_ovp else []
    sheet, watcher, failure = ResultSheet(session, limits), Watcher(), None
    try:
        with session.listening(watcher):
            _measure(session, bench, watcher, sheet)
    except (BenchError, NoVerdict) as error:
        failure = f"the electrical measurements stopped: {error}"
        if instruments.supply:
            try:
                instruments.supply.switch_off()
            except BenchError as worse:
                if str(worse) not in failure:
                    failure += f"; {worse}"
    whose_limits = _WHOSE_LIMITS + _BUT_FOR_THE_DATASHEET if by_datasheet else _WHOSE_LIMITS
    return sheet.record([*remarks, f"{whose_limits}."], failure)


def _measure(session: Session, bench: Bench, watcher: Watcher, sheet: ResultSheet) -> None:
    instruments = bench.instruments
    supply, usual = instruments.supply, None
    if "power" not in bench.parts:
        sheet.miss(EVERYTHING, "the bench has no power switch")
        return
    if supply:
        session.supply(supply.nominal_volts)
    if reason := against_playing(session, "tune") or against_hearing(session):
        sheet.miss([CLOCK, CLOCK_SLOPE, LOWEST], reason)
    else:
        _log.info("electrical: the clock")
        usual = (play_tune_by_ear if bench.has_microphone else play_tune)(session, watcher)
        session.target.check_equipment()
        if bench.has_microphone and not usual.clock:
            sheet.miss([CLOCK], "the microphone made out no tune that is in the device's sound map")
        else:
            enter_clock(sheet, usual)

    if instruments.meter:
        _log.info("electrical: the currents")
        if not usual or against_relying_on(session, "tune"):
            _start_up(session)
        Currents(session, watcher, instruments.meter, sheet).measure()
    else:
        sheet.miss([RUNNING, STANDBY], "the bench has no meter")

    if instruments.scope and BIAS in sheet.limits:
        _log.info("electrical: the LCD's drive")
        _start_up(session)
        measure_lcd(session, instruments.scope, sheet)
    else:
        sheet.miss(OF_THE_LCD, "the bench has no scope")

    if usual and LOWEST in sheet.limits:
        by_hand = "the power is switched by hand" if bench.is_by_hand("power") else None
        if not supply:
            sheet.miss(OF_THE_SWEEP, "the bench has no supply")
        elif bench.has_microphone:
            sheet.miss(OF_THE_SWEEP, "a microphone cannot tell a buzzer that grows faint from one that stops")
        elif reason := by_hand or against_relying_on(session, "tune"):
            sheet.miss(OF_THE_SWEEP, reason)
        else:
            _log.info("electrical: sweeping the supply")
            sweep_supply(session, watcher, supply, sheet, usual)
    session.restart()


def _start_up(session: Session) -> None:
    session.restart()
    session.wait(_START_UP_SECONDS)
