"""Decodes hand-held 720p films of the four games and, with SEGBENCH_PEER set, of seven real dumps.

Run it from the checkout: python -m tests.campaigns.films FOLDER [DEVICE ...] [--seeds N] [--trouble glare=1]
The films stay in FOLDER, each beside its true pictures, and are made only if they are not there.
"""

import sys
from argparse import ArgumentParser
from pathlib import Path
from zlib import crc32

from segbench.device.device import built_in_devices, load_device
from segbench.trace.trace_file import read_trace
from segbench_fixtures.virtual.scene.troubles import HAND_HELD
from tests.campaigns.commands import quietly
from tests.films import LASTING, Score, make_film, play_tour_slowly, score, truth_of
from tests.outside import DUMPS, PEER

MIN_READ = 0.95


def devices() -> dict[str, str]:
    dumps = {name: str(PEER / "assets" / f"{name}.brick") for name in DUMPS} if PEER else {}
    return {name: name for name in built_in_devices()} | dumps


def film_of(folder: Path, name: str, seed: int, seconds: float, troubles: list[str]) -> Path:
    """The seed chooses the play, the camera's place, the light, the codec and the container."""
    own = crc32(f"{name} {seed}".encode())
    path = folder / f"{'_'.join([name, f'{seconds:g}s', str(seed), *troubles])}.{('mp4', 'mov')[own & 1]}"
    if not path.exists():
        make_film(
            path,
            devices()[name],
            seconds,
            play=play_tour_slowly,
            codec="hevc" if own % 3 == 0 else "h264",
            upside_down=own % 5 == 0,
            troubles=HAND_HELD.but(**dict(each.split("=") for each in troubles)),
            seed=own,
        )
    return path


def decoded(film: Path, device: str, seconds: float) -> Score:
    output, truth = film.with_suffix(".read.jsonl"), read_trace(truth_of(film))
    output.unlink(missing_ok=True)
    status, _ = quietly("decode", film, "--device", device, "-o", output)
    if status:
        print(f"{film.name}: decode ended with status {status}")
    found = read_trace(output).events if output.exists() else []
    return score(truth.events, found, load_device(device).face.drawn(), seconds)


def main() -> int:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("names", nargs="*", metavar="DEVICE", help=f"of {', '.join(devices())}")
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--seconds", type=float, default=30)
    parser.add_argument("--trouble", action="append", default=[], metavar="NAME=VALUE")
    parser.add_argument("--only-make", action="store_true")
    arguments = parser.parse_args()
    if strangers := set(arguments.names) - set(devices()):
        parser.error(f"no such device: {', '.join(strangers)}")
    arguments.folder.mkdir(parents=True, exist_ok=True)
    lasting = missed = invented = 0
    for name in arguments.names or devices():
        for seed in range(arguments.first_seed, arguments.first_seed + arguments.seeds):
            film = film_of(arguments.folder, name, seed, arguments.seconds, arguments.trouble)
            if arguments.only_make:
                continue
            found = decoded(film, devices()[name], arguments.seconds)
            lasting += found.lasting
            missed, invented = missed + len(found.missed), invented + len(found.invented)
            times = {"missed": found.missed, "INVENTED": found.invented}
            faults = "".join(
                f"; {kind} at {' '.join(f'{t:.2f}' for t in each[:8])}"
                for kind, each in times.items()
                if each
            )
            print(f"{film.name}: {found.lasting - len(found.missed)} of {found.lasting}{faults}", flush=True)
    if arguments.only_make:
        return 0
    share = 1 - missed / lasting
    print(f"Of {lasting} pictures that last {LASTING} s, {share:.1%} were read; {invented} were invented")
    return int(share < MIN_READ or invented > 0)


if __name__ == "__main__":
    sys.exit(main())
