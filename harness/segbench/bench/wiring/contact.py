"""Whether the fixture touches every pin of the glass. If not, the bench is to blame and not the unit."""

from segbench.bench.target import bench_target
from segbench.errors import NoVerdict
from segbench.session import Session

_LOOK_SECONDS, _MOST_LOOKS = 0.5, 12
_MOST_DROPPED = 0.2


def check_contact(session: Session) -> None:
    """On a unit that has just been switched on. Every pin of a driven glass alternates, lit or dark."""
    target, panel = bench_target(session), session.device.face.panel
    if target.bench.settings.analyzer:
        session.wait(_MOST_LOOKS * _LOOK_SECONDS)  # finding the drive among its channels is the same check
        return
    target.translator.bears_garbling = True
    target.pin_activity()
    for _ in range(_MOST_LOOKS):
        session.wait(_LOOK_SECONDS)
        if target.pin_activity().coms:
            break
    session.wait(_LOOK_SECONDS)
    activity = target.pin_activity()
    target.translator.bears_garbling = False
    if not activity.coms:
        raise NoVerdict(
            "no COM pin moves; check that the unit is seated, and that the fixture switches its power"
        )
    pins = [f"COM{com} is dead" for com in range(panel.coms) if not activity.coms >> com & 1]
    pins += [f"SEG{seg} is stuck at one level" for seg in range(panel.segs) if not activity.segs >> seg & 1]
    if pins:
        raise NoVerdict(f"bad contact: {', '.join(pins)}; seat the unit again, and check those probes")
    if activity.dropped > _MOST_DROPPED * (activity.scans + activity.dropped):
        raise NoVerdict(
            f"{activity.dropped} of {activity.scans + activity.dropped} scans made no sense; "
            "check that the COMs are wired in order, and the comparators' reference"
        )
