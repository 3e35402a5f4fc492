"""Count the buffers of proved kernels that are checked against their real allocations.

Reads reports that gpuproof wrote with `--format json`. A buffer counts once for each kernel, and only if ids and
arguments index it: one that data indexes gets a need with no directive. It is checked at a launch that gives its
size and leaves no need for it. An exported launcher is also verified for open arguments, where no allocation is known,
so there are two counts.
"""

import argparse
import collections
import json
import re
from pathlib import Path

from harness import Json, worst


def buffers_of(verdicts: list[Json]) -> tuple[set[str], set[str]]:
    """Those that some launch checks, and those that some launch leaves with a need."""
    checked, needed, by_data = set[str](), set[str](), set[str]()
    for verdict in verdicts:
        left = set[str]()
        for need in verdict["needs"]:
            if need["kind"] == "extent":
                (left if "directive" in need else by_data).update(re.findall(r"'([^' ]+)'", need["message"])[:1])
        for facts in verdict["assumptions"]:
            if facts.startswith("as in the host code"):
                checked |= set(re.findall(r"'([^' ]+)' has [^;]* (?:element|byte)s?(?:;|$)", facts)) - left
        needed |= left
    return checked - by_data, needed - by_data


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("reports", nargs="+", type=Path)
    by_place = collections.defaultdict(list)
    for report in parser.parse_args().reports:
        for verdict in json.loads(report.read_text())["kernels"]:
            by_place[verdict["file"], verdict["line"]].append(verdict)
    buffers = [buffers_of(verdicts) for verdicts in by_place.values() if worst(verdicts) == "proved"]
    total = sum(len(checked | needed) for checked, needed in buffers)
    somewhere = sum(len(checked) for checked, _ in buffers)
    everywhere = sum(len(checked - needed) for checked, needed in buffers)
    print(f"{total} buffers in {len(buffers)} proved kernels: {somewhere} checked at some launch, {everywhere} at all")


if __name__ == "__main__":
    main()
