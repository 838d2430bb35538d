"""Puts other makers' ROMs through the virtual bench: healthy units must pass, and injected faults be named.

Run it from the checkout, with SEGBENCH_PEER set: python -m tests.campaigns.real_dumps [--seeds N] [KIND ...]
"""

import json
import sys
from argparse import ArgumentParser
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import NamedTuple

from segbench.device.device import load_device
from segbench.trace.picture import each_segment
from tests.campaigns.commands import quietly
from tests.outside import DUMPS, PEER

CHECK, CROSSCHECK = ("bench", "check"), ("crosscheck", "--same-rom")
FAULTS_A_KIND = 2


class Case(NamedTuple):
    kind: str
    command: tuple[str, ...]
    seed: int
    status: int = 0
    fault: str = ""  # under [virtual.faults]
    named: str = ""


def cases(brick: Path, seeds: range) -> Iterator[Case]:
    for seed in seeds:
        yield Case("check", CHECK, seed)
        yield Case("crosscheck", CROSSCHECK, seed)
    device, random = load_device(brick), Random(f"{brick.stem} {seeds.start}")
    panel, drawn = device.face.panel, list(each_segment(device.face.drawn()))
    segs = {panel.pins(segment)[0] for segment in drawn}
    for key in random.sample(list(device.keys), FAULTS_A_KIND):
        yield Case("dead-key", CHECK, random.randrange(100), 3, f"dead_keys = ['{key}']", key)
    for way in ("on", "off"):
        for name in map(panel.name, random.sample(drawn, FAULTS_A_KIND)):
            fault = f"stuck_{way} = ['{name}']"
            yield Case(f"stuck-{way}", CHECK, random.randrange(100), 1, fault, f"{name} stuck {way}")
    for seg in random.sample(sorted(seg for seg in segs if seg + 1 in segs), FAULTS_A_KIND):
        fault = f"bridged = [['SEG{seg}', 'SEG{seg + 1}']]"
        yield Case("bridged", CHECK, random.randrange(100), 1, fault, f"SEG{seg} and SEG{seg + 1} bridged")


def problem(brick: Path, case: Case) -> str | None:
    with TemporaryDirectory() as folder:
        bench = Path(folder, "bench.toml")
        bench.write_text(f"[virtual.faults]\n{case.fault}\n")
        options = ["--bench", str(bench) if case.fault else "virtual", "--seed", str(case.seed), "--json"]
        status, out = quietly(*case.command, str(brick), *options)
    result = json.loads(out)
    said = [finding["seen"] for clause in result["clauses"] for finding in clause["findings"]]
    said += filter(None, [result["inconclusive"]])
    if status == case.status and (not case.named or any(case.named in each for each in said)):
        return None
    return f"status {status}: {'; '.join([*said, *result['remarks']])}"


def main() -> int:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("kinds", nargs="*", metavar="KIND")
    parser.add_argument("--seeds", type=int, default=10)
    parser.add_argument("--first-seed", type=int, default=0, help="another one picks other faults too")
    parser.add_argument("--dump", action="append", choices=DUMPS)
    arguments = parser.parse_args()
    if PEER is None:
        parser.error("set SEGBENCH_PEER to a clone of https://github.com/azya52/BrickEmuPy")
    tried, right = Counter[str](), Counter[str]()
    for name in arguments.dump or DUMPS:
        brick = PEER / "assets" / f"{name}.brick"
        for case in cases(brick, range(arguments.first_seed, arguments.first_seed + arguments.seeds)):
            if not arguments.kinds or case.kind in arguments.kinds:
                found = problem(brick, case)
                tried[case.kind] += 1
                right[case.kind] += found is None
                if found:
                    print(f"wrong: {name} {case.kind} {case.fault} (seed {case.seed}): {found}", flush=True)
    print(*(f"{kind}: {right[kind]} of {count}" for kind, count in tried.items()), sep="\n")
    return int(right != tried)


if __name__ == "__main__":
    sys.exit(main())
