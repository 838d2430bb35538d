"""Learns three products from hand-held 720p films, and reads another film of each with what it learned.

Run it from the checkout: python -m tests.campaigns.learn_films DIR [PRODUCT ...] [--seed N]
Only the films and the statements reach `learn`. A field may be left unread, but none may be wrong.
"""

import argparse
import json
import sys
from itertools import pairwise
from pathlib import Path
from random import Random

from segbench.device.device import load_device
from segbench.device.scenario import device_steps
from segbench.trace.events import Picture
from segbench.trace.trace_file import read_trace
from tests import kitchen_scale
from tests.campaigns.commands import quietly
from tests.films import make_film
from tests.stranger.operator_by_eye import own_sight, stranger_sight
from tests.stranger.player import FOLDER

_STATED, _JUDGED = 0.6, 0.5  # seconds that a picture must last
_LATE = 0.35


def lasting(trace, seconds):
    """The start, end and picture of each."""
    spans = pairwise([*(each for each in trace.events if isinstance(each, Picture)), trace.events[-1]])
    return [(one.t, following.t, one.lcd) for one, following in spans if following.t - one.t >= seconds]


def play_hands(hands, lcd_test):
    def play(session, seconds, seed):
        random = Random(seed)
        if lcd_test:
            session.play_steps(device_steps(load_device("ht113ra"), "all_segments"))
        session.power(False)
        session.wait(1)
        session.power(True)
        session.wait(2)
        for hand in range(hands):
            keys = ["DEAL", "GAME"] * (not hand) + ["KEY5"] * random.randint(1, 3) + ["DEAL"]
            for key in (*keys, *random.sample(["KEY1", "KEY2", "KEY3"], 2), "DEAL", "KEY5"):
                session.press(key)
                session.wait(4 if key == "DEAL" and session.time > 9 else 0.7)

    return play


def game(folder, seed, device, sight, declarations, lcd_test):
    def statement(lcd):
        digits, cards, legends = sight(lcd)
        if len(legends) > 15:
            return "all segments on"
        return f'readout "{digits.replace("S", "5")}"; cards {cards}; lit {", ".join(legends) or "none"}'

    def fields(lcd):
        digits, cards, legends = sight(lcd)
        shown = {f"card{at}": card.strip("-") for at, card in enumerate(cards.split(), 1)}
        names = {
            name.lower().replace("$", "dollar").replace("hold ", "hold").replace(" ", "_") for name in legends
        }
        lit = {name.replace("highlight_", "highlight") for name in names}
        return {"readout": digits.replace("S", "5").replace("O", "0"), **shown}, lit

    truth = make_film(folder / "lesson.mp4", device, play=play_hands(4, lcd_test), seed=seed, room=None)
    first = {statement(lcd): (start + end) / 2 for start, end, lcd in reversed(lasting(truth, _STATED))}
    lines = [f"at {t:.2f}s: {text}" for text, t in sorted(first.items(), key=lambda pair: pair[1])]
    (folder / "lesson.txt").write_text("\n".join([*declarations, "from lesson.mp4", *lines]))
    truth = make_film(folder / "later.mp4", device, play=play_hands(2, False), seed=seed + 100, room=None)
    return ["--like", "ht113ra"], [(start, end, *fields(lcd)) for start, end, lcd in lasting(truth, _JUDGED)]


def stranger(folder, seed):
    return game(folder, seed, FOLDER, stranger_sight, ["without second_hand", "unusual suits"], lcd_test=True)


def ht113ra(folder, seed):
    return game(folder, seed, "ht113ra", own_sight, [], lcd_test=False)


def scale(folder, seed):
    """One screen in five has the digit or the lamp that the lesson lacks."""
    random, seconds = Random(seed), kitchen_scale.SECONDS
    screens = [f"{random.randrange(100, 999) / random.choice([1, 10]):g}" for _ in range(20)]
    screens = [each + random.choice(["", " oz", " tare"]) for each in screens]
    screens[4::5] = "1234.5", "70 low", "8000.0", "10000"
    kitchen_scale.film_scale(folder / "lesson.mp4", kitchen_scale.LESSON, seed=seed)
    kitchen_scale.write_notes(folder / "lesson.mp4", kitchen_scale.LESSON)
    kitchen_scale.film_scale(folder / "later.mp4", screens, seed=seed + 100)
    return [], [
        (at * seconds, (at + 1) * seconds, {"weight": weight}, set(lamps))
        for at, (weight, *lamps) in enumerate(map(str.split, screens))
    ]


def problems_of(product, folder, seed):
    options, truth = product(folder, seed)
    device, trace = folder / "device", folder / "later.jsonl"
    status, out = quietly("learn", folder / "lesson.txt", "-o", device, *options, "--json")
    if status or quietly("decode", folder / "later.mp4", "--device", device, "-o", trace)[0]:
        yield f"{'learn' if status else 'decode'} refused its film"
        return
    glass, report = load_device(device).glass, json.loads(out)
    pictures = [each for each in read_trace(trace).events if isinstance(each, Picture)]
    read = total = 0
    for start, end, texts, lamps in truth:
        screen = glass.read([each for each in pictures if each.t <= start + _LATE][-1].lcd)
        unread = {cause.split()[0] for cause in screen.unreadable}
        pairs = {name: (screen.text[name], text) for name, text in texts.items()}
        pairs |= {
            name: (None if name in unread else str(name in screen.lit), str(name in lamps))
            for name in glass.lamps
        }
        total += len(texts)
        read += sum(screen.text[name] is not None for name in texts)
        for name, (given, true) in pairs.items():
            if given is not None and given.strip() != true.strip():
                yield f"from {start:.2f} to {end:.2f} s, {name} reads {given!r}, not {true!r}"
    print(
        f"{product.__name__}: {report['statements']} statements place {report['placed']} "
        f"of {report['strokes']}, and read {report['readable_pictures']} of their film's "
        f"{report['pictures']} pictures; "
        f"another film has {read} of {total} text fields read",
        flush=True,
    )
    if read < total / 2:
        yield "under half are read"


def main() -> int:
    products = {each.__name__: each for each in (scale, stranger, ht113ra)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("products", nargs="*", help=", ".join(products))
    parser.add_argument("--seed", type=int, default=0)
    arguments, problems = parser.parse_args(), 0
    for name in arguments.products or products:
        (folder := arguments.folder / name).mkdir(parents=True, exist_ok=True)
        for problem in problems_of(products[name], folder, arguments.seed):
            problems += 1
            print(f"  PROBLEM {name}: {problem}", flush=True)
    print(f"{problems} problems")
    return int(bool(problems))


if __name__ == "__main__":
    sys.exit(main())
