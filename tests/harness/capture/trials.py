"""One seeded trial of the decoder against the simulated glass. The tests run a few and the benchmark many."""

from dataclasses import dataclass

import numpy as np

from segbench.capture.decoding import decode_to_trace
from segbench.capture.options import DecodeOptions
from segbench.support.errors import InputError
from segbench.trace.events import Picture
from segbench.trace.picture import bits
from segbench_fixtures.captures.opening import open_captures
from segbench_fixtures.lcd.drive import Hints
from tests.fixtures.captures.writers import write_sr
from tests.harness.capture.synth import Rig, lcd_text, random_pictures, random_rig, sampled, wild_rig

OUTCOMES = ("exact", "partly unknown", "missed a picture", "refused", "wrong")


@dataclass
class Trial:
    rig: Rig
    shown: list[str]
    decoded: list[str]
    found: object
    outcome: str
    probed: list[int]
    refusal: str = ""


def open_capture(path):
    [capture] = open_captures([path])
    return capture


def decoded_pictures(*paths, **options):
    """With some COMs left out, as they are on the others."""
    events = []
    found = decode_to_trace(paths, None, DecodeOptions(**options), events.append)
    return [event.partial or event.lcd for event in events if isinstance(event, Picture)], found


def write_rig(path, rig, names, table):
    if rig.seg_view:
        header = ",".join(["Time [s]", *names])
        timed = np.column_stack([np.arange(len(table)) / rig.rate, table])
        np.savetxt(path, timed, ["%.9f"] + ["%.4g"] * len(names), ",", header=header, comments="")
        return path
    return write_sr(path, names, table, rig.rate)


def run_trial(seed, folder, named=True, wild=False):
    """A wild one may have any rig, COMs left out, and pictures that are few or sparse."""
    random = np.random.default_rng(seed)
    rig = wild_rig(random) if wild else random_rig(random)
    pictures = random_pictures(rig, 5 if rig.segs * rig.coms > 1 else 1, random)
    probed = list(range(rig.coms))
    if wild and random.random() < 0.3:
        pictures = pictures[: int(random.integers(1, 3))]
    if wild and random.random() < 0.2:
        pictures = [picture & (random.random(picture.shape) < 0.4) for picture in pictures]
    if wild and rig.coms > 2 and random.random() < 0.4:
        probed = sorted(random.choice(rig.coms, int(random.integers(2, rig.coms)), replace=False).tolist())
    if random.random() < 0.3:
        pictures.insert(int(random.integers(len(pictures) + 1)), None)
    pins = np.array([*probed, *range(rig.coms, rig.coms + rig.segs)])
    table = sampled(rig, pictures, random)
    order = random.permutation(len(pins))
    if not named:  # nothing but their order can number the SEGs, nor always say which COM is first
        coms = np.sort(order[: len(probed)])
        order[coms], order[np.setdiff1d(np.arange(len(order)), coms)] = np.split(
            np.arange(len(order)), [len(probed)]
        )
    names = [rig.names[pin] if named else f"D{place}" for place, pin in enumerate(pins[order])]
    path = write_rig(folder / "trial", rig, names, table[:, pins[order]])
    shown = [lcd_text(picture, rig) for picture in pictures]
    try:
        decoded, found = decoded_pictures(path)
        if found.passes[0].lock.fit.order_is_assumed and not rig.low_first:
            # It said that the pins cannot show this, and which option to try.
            decoded, found = decoded_pictures(path, hints=Hints(low_first=False))
    except InputError as error:
        return Trial(rig, shown, [], None, "refused", probed, error.cause)
    one = found.passes[0]
    seg_pins = {names[place]: pin - rig.coms for place, pin in enumerate(pins[order])}
    true_coms = [seg_pins[com.name] + rig.coms for com in one.lock.coms]
    true_segs = {seg: seg_pins[channel.name] for seg, channel in one.segs.items()}
    if true_coms != probed or min(true_segs.values()) < 0:
        return Trial(rig, shown, decoded, one, "wrong", probed)
    places = {
        found.panel.segment(f"s{seg}c{com}"): (true_seg, true_com)
        for seg, true_seg in true_segs.items()
        for com, true_com in zip(one.coms, probed, strict=True)
    }
    return Trial(
        rig, shown, decoded, one, _outcome(pictures, decoded, places, rig.segs * len(probed)), probed
    )


def _outcome(pictures, decoded, places, segments):
    """Each decoded picture must be a shown one, in order, on all the segments that it claims to know."""
    shown = [sum(1 << bit for bit, at in places.items() if x is not None and x[at]) for x in pictures]
    shown = [lit for lit, before in zip(shown, [None, *shown], strict=False) if lit != before]
    probed, at, met, any_unknown = sum(1 << bit for bit in places), 0, set(), len(places) < segments
    for lit, unknown in map(bits, decoded):
        at = next((n for n in range(at, len(shown)) if not (shown[n] ^ lit) & ~unknown), None)
        if at is None:
            return "wrong"
        met.add(at)
        any_unknown |= bool(unknown & probed)
    return "partly unknown" if any_unknown else "exact" if len(met) == len(shown) else "missed a picture"
