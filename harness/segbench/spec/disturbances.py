"""What may befall a unit that is waiting for a key. Which there are follows from its keys and its parts."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from functools import partial

from segbench.spec.pace import HUSH, SLOWEST_RESPONSE
from segbench.spec.seat import LONGEST_LOOK, Seat
from segbench.spec.spec import Spec
from segbench.spec.switches import RESET, AutoOff, MuteKey, OnOffKey

_LONG_WAIT = 300.0  # for a unit with no auto-off
_CHANCE_IN_A_HAND, _MAX_KEYS_BEFORE = 0.05, 5
_MAX_PICTURES = 12  # into an animation


@dataclass(frozen=True)
class Disturbance:
    name: str
    run: Callable[[Seat], object]
    seconds: float  # about what it takes, at least
    is_harmless: bool = False  # a good unit is left in the state that it was in
    in_every_case: bool = True  # or else in only the first of each situation
    in_mid_animation: bool = False  # it may also be harmless then


def disturbances_of(spec: Spec, keys: Collection[str], game_keys: Collection[str]) -> list[Disturbance]:
    found = [Disturbance(key, partial(_press, key), 1.5) for key in game_keys]
    found.append(Disturbance("a long look", _look_long, LONGEST_LOOK, True))
    found += [Disturbance(f"{name} on and off", partial(_flick, name), 4, True) for name in spec.SWITCHES]
    breaks = [*_power_cuts(spec), Disturbance("new batteries", spec.recover, 8)]
    breaks += [Disturbance(RESET, Seat.reset, 2)] * (RESET in keys)
    found += breaks
    for each in _power_cuts(spec) if spec.declared_part(OnOffKey) else ():
        watched = _in_turn(each.run, _look_long)
        found.append(
            Disturbance(f"{each.name}, then a long look", watched, each.seconds + LONGEST_LOOK, False, False)
        )
    if mute := spec.declared_part(MuteKey):
        press_mute = partial(_mute, mute.key)
        found.append(muting := Disturbance(mute.key, press_mute, 1, True, in_mid_animation=True))
        found.append(Disturbance(f"{mute.key} twice", _in_turn(press_mute, press_mute), 2, True))
        for each in breaks:
            muted = _in_turn(press_mute, each.run)
            found.append(Disturbance(f"{mute.key}, then {each.name}", muted, each.seconds + 1, False, False))
        breaks.append(muting)
    for each in breaks:
        if each.in_mid_animation or each.name == RESET:
            run = _in_turn(_set_going, each.run)
            found.append(Disturbance(f"{each.name} in mid-animation", run, each.seconds + 2))
    return [*found, *_late_keys(spec, [*game_keys, *([mute.key] if mute else ())])]


def _power_cuts(spec: Spec) -> Iterator[Disturbance]:
    on_off, auto_off = spec.declared_part(OnOffKey), spec.declared_part(AutoOff)
    if on_off:
        resumes = bool(on_off.resumes)
        yield Disturbance("off and on", _off_and_on, 4, resumes, in_mid_animation=True)
    if auto_off:
        wake = _wake if on_off else spec.recover
        is_harmless = bool(on_off and auto_off.resumes)
        yield Disturbance("a full idle", _in_turn(Seat.let_sleep, wake), auto_off.seconds + 4, is_harmless)
    else:
        yield Disturbance("a full idle", lambda seat: seat.look(_LONG_WAIT), _LONG_WAIT, True, False)


def _late_keys(spec: Spec, keys: Collection[str]) -> Iterator[Disturbance]:
    """Each key must start the time to the auto-off afresh, or the unit goes dark too soon after it."""
    if (auto_off := spec.declared_part(AutoOff)) and spec.declared_part(OnOffKey):
        before, after = 0.9 * auto_off.earliest, 0.95 * auto_off.earliest
        acts = {key: partial(_tap, key) for key in keys} | {"off and on": partial(_off_and_on)}
        for name, act in acts.items():
            run = partial(_after_a_long_wait, act, before, after)
            yield Disturbance(f"{name} after a long wait", run, before + after, in_every_case=False)
        twice = _in_turn(*(Seat.let_sleep, _wake) * 2)
        yield Disturbance("two full idles", twice, 2 * auto_off.seconds, in_every_case=False)


def _in_turn(*steps: Callable[[Seat], object]) -> Callable[[Seat], None]:
    def run(seat: Seat) -> None:
        for step in steps:
            step(seat)

    return run


def _look_long(seat: Seat) -> None:
    seat.look(LONGEST_LOOK)


def _press(key: str, seat: Seat) -> None:
    seat.press(key)


def _mute(key: str, seat: Seat) -> None:
    seat.tap(key)
    seat.look(HUSH)


def _flick(switch: str, seat: Seat) -> None:
    for act in (seat.unit.hold, seat.unit.release):
        act(switch)
        seat.look(2 * SLOWEST_RESPONSE)


def _off_and_on(seat: Seat) -> None:
    seat.switch_off()
    _wake(seat)


def _wake(seat: Seat) -> None:
    """Every other key comes first, and must neither wake it nor be kept for later."""
    if seat.screen == "off":
        for key in seat.random.sample(seat.game_keys, len(seat.game_keys)):
            seat.tap(key)
        seat.look(HUSH)
        seat.switch_on()


def _set_going(seat: Seat) -> None:
    """Presses keys until one starts an animation, and goes some way into it."""
    for _ in range(4):
        if seat.view.ready and seat.game_keys:
            seat.begin(seat.any_key())
    for _ in range(seat.random.randrange(_MAX_PICTURES)):
        if not seat.view.ready:
            seat.wait_for_picture(SLOWEST_RESPONSE)


def _after_a_long_wait(act: Callable[[Seat], object], before: float, after: float, seat: Seat) -> None:
    seat.look(before)
    act(seat)
    seat.look(after)
    seat.switch_on()


def _tap(key: str, seat: Seat) -> None:
    seat.tap(key)


def disturb_now_and_then(
    seat: Seat, disturbances: Collection[Disturbance], chance: float = _CHANCE_IN_A_HAND
) -> None:
    """Call it before each hand. A few of them then meet a harmless disturbance, seldom a long one."""
    random = seat.random
    if random.random() < chance:
        harmless = [each for each in disturbances if each.is_harmless]
        [chosen] = random.choices(harmless, [1 / each.seconds for each in harmless])
        in_mid_animation = chosen.in_mid_animation and random.random() < 0.5
        seat.interrupt(partial(chosen.run, seat), random.randrange(_MAX_KEYS_BEFORE), in_mid_animation)
