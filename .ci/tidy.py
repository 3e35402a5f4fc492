"""Run clang-tidy on the project's sources in parallel, except those that it has passed before.

A pass is remembered under a hash of the source with its headers, the compiler's flags, the
configuration and clang-tidy's version. The checkout's path is left out, so clones share the cache.
"""

import argparse
import hashlib
import json
import os
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


@dataclass
class Source:
    path: Path
    directory: Path
    flags: list[str]


@dataclass
class Outcome:
    passed: bool
    cached: bool = False
    output: str = ""


def read_sources(build: Path) -> list[Source]:
    """What the build compiles, less what it generates. Each file of a unity batch stands alone."""
    sources = []
    for entry in json.loads((build / "compile_commands.json").read_text()):
        file, command = Path(entry["file"]), shlex.split(entry["command"])
        flags = command[: command.index("-o")]
        parts = (
            re.findall(r'^#include "(.*)"', file.read_text(), re.MULTILINE) if file.parent.name == "Unity" else [file]
        )
        sources += [Source(Path(part), Path(entry["directory"]), flags) for part in parts]
    return [source for source in sources if not source.path.is_relative_to(build)]


def fingerprint(source: Source, build: Path) -> str:
    # Comments and macros stay as they are written, since checks read both.
    preprocess = [*source.flags, "-E", "-C", "-fdirectives-only", "-fno-working-directory", "-w", str(source.path)]
    text = shlex.join(source.flags).encode()
    for command in (
        preprocess,
        ["clang-tidy", "--version"],
        ["clang-tidy", "--dump-config", str(source.path), "--"],
    ):
        text += subprocess.check_output(command, cwd=source.directory)
    text = text.replace(bytes(build), b"<build>").replace(bytes(ROOT), b"<root>")
    return hashlib.sha256(text).hexdigest()


def tidy(source: Source, build: Path, cache: Path) -> Outcome:
    mark = cache / fingerprint(source, build)
    if mark.exists():
        return Outcome(passed=True, cached=True)
    command = ["clang-tidy", "--quiet", str(source.path), "--", *source.flags[1:]]
    run = subprocess.run(command, cwd=source.directory, check=False, capture_output=True, text=True, errors="replace")
    if run.returncode != 0:
        return Outcome(passed=False, output=run.stdout or run.stderr)
    mark.touch()
    return Outcome(passed=True)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, required=True, help="holds compile_commands.json")
    parser.add_argument("--cache", type=Path, required=True)
    parser.add_argument("-j", type=int, default=os.cpu_count(), help="files at a time")
    parser.add_argument("paths", nargs="*", type=Path, default=[ROOT], help="files or folders")
    options = parser.parse_args()
    build = options.build.resolve()
    sources = [s for s in read_sources(build) if any(s.path.is_relative_to(p.resolve()) for p in options.paths)]
    if not sources:
        sys.exit("clang-tidy: the build compiles no such file")
    options.cache.mkdir(parents=True, exist_ok=True)

    failed = cached = 0
    with ThreadPoolExecutor(options.j) as pool:
        for outcome in pool.map(lambda source: tidy(source, build, options.cache), sources):
            print(outcome.output, end="", flush=True)
            failed += not outcome.passed
            cached += outcome.cached
    print(f"clang-tidy: {len(sources)} files, {cached} unchanged, {failed} with findings")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
