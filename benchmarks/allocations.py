"""Count the buffers of proved kernels that are checked against their real allocations.

Reads reports that gpuproof wrote with `--format json`. A buffer counts once for each kernel, and only if ids and
arguments index it: one that data indexes gets a need with no directive. It is checked if some launch gives its size, and no
launch in the host code leaves a need for it.
"""

import argparse
import collections
import json
import re
from pathlib import Path

from harness import Json, worst


def buffers_of(verdicts: list[Json]) -> tuple[set[str], set[str]]:
    """Those whose size the host gives, and those that are left with a need."""
    sized, needed, by_data = set[str](), set[str](), set[str]()
    for verdict in verdicts:
        for facts in verdict["assumptions"]:
            if facts.startswith("as in the host code"):
                sized.update(re.findall(r"'([^' ]+)' has [^;]* (?:element|byte)s?(?:;|$)", facts))
        for need in verdict["needs"]:
            if need["kind"] == "extent":
                (needed if "directive" in need else by_data).update(re.findall(r"'([^' ]+)'", need["message"])[:1])
    return sized - needed - by_data, needed - by_data


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("reports", nargs="+", type=Path)
    by_place = collections.defaultdict(list)
    for report in parser.parse_args().reports:
        for verdict in json.loads(report.read_text())["kernels"]:
            by_place[verdict["file"], verdict["line"]].append(verdict)
    buffers = [buffers_of(verdicts) for verdicts in by_place.values() if worst(verdicts) == "proved"]
    checked, unchecked = (sum(map(len, column)) for column in zip(*buffers, strict=True))
    print(f"{checked} of {checked + unchecked} buffers in {len(buffers)} proved kernels are checked")


if __name__ == "__main__":
    main()
