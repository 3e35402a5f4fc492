#!/usr/bin/env python3
"""Plant each fault of faults.toml in a scratch copy of the sources, and look for a false proof that it causes."""

import argparse
import os
import re
import shutil
import subprocess
import sys
import tempfile
import tomllib
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
FALSE_PROOF = re.compile(r"^seed (\d+): false proof", re.MULTILINE)


@dataclass
class Fault:
    name: str
    fault: str
    file: str
    text: str
    replacement: str
    cooperative: bool = False

    def planted(self) -> str:
        source = (ROOT / self.file).read_text()
        if source.count(self.text) != 1:
            sys.exit(f"{self.name}: {self.file} must hold this text exactly once: {self.text}")
        return source.replace(self.text, self.replacement)


def copy_sources(scratch: Path) -> None:
    for name in subprocess.check_output(["git", "ls-files", "-z"], cwd=ROOT, text=True).split("\0")[:-1]:
        (scratch / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy2(ROOT / name, scratch / name)


def build(scratch: Path) -> Path:
    environment = os.environ | {"GPUPROOF_BUILD_DIR": str(scratch / "build")}
    command = [str(scratch / "dev"), "campaign", "--version"]
    run = subprocess.run(command, env=environment, capture_output=True, text=True)
    if run.returncode != 0:
        sys.exit(f"the copy does not build:\n{run.stderr}")
    return scratch / "build/gpuproof-differential"


def first_false_proof(program: Path, fault: Fault, seed: int, count: int) -> int | None:
    command = [str(program), f"--seed={seed}", f"--count={count}", "--stop", "--show=0"]
    if fault.cooperative:
        command.append("--cooperative")
    run = subprocess.run(command, stdout=subprocess.PIPE, text=True)
    if run.returncode not in (0, 1):
        sys.exit(f"the campaign ended with status {run.returncode}")
    match = FALSE_PROOF.search(run.stdout)
    return int(match[1]) if match else None


def hunt(program: Path, sound: Path, fault: Fault, first: int, count: int) -> int | None:
    """The first seed with a false proof that the prover does not give without the fault."""
    end = first + count
    while (seed := first_false_proof(program, fault, first, end - first)) and first_false_proof(sound, fault, seed, 1):
        first = seed + 1
    return seed


def main() -> int:
    table = tomllib.loads(Path(__file__).with_name("faults.toml").read_text())
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"of {', '.join(table)} (default: all)")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=5000, help="the most kernels for each fault")
    parser.add_argument("--check", action="store_true", help="only check that each fault still fits its file")
    options = parser.parse_args()
    if unknown := set(options.names) - set(table):
        parser.error(f"no such fault: {', '.join(sorted(unknown))}")
    faults = [Fault(name, **table[name]) for name in options.names or table]
    sources = [fault.planted() for fault in faults]
    if options.check:
        return 0

    found = 0
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        copy_sources(scratch)
        sound = Path(shutil.copy(build(scratch), scratch / "build/sound"))
        for fault, source in zip(faults, sources, strict=True):
            file = scratch / fault.file
            original = file.read_text()
            file.write_text(source)
            seed = hunt(build(scratch), sound, fault, options.seed, options.count)
            file.write_text(original)
            found += seed is not None
            print(f"{fault.name:16} {'MISSED' if seed is None else f'seed {seed}':11} {fault.fault}", flush=True)
    print(f"{found} of {len(faults)} found")
    return 0 if found == len(faults) else 1


if __name__ == "__main__":
    sys.exit(main())
