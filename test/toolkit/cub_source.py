"""CUB's source is read for what is not built in, and gives no opposite verdict on what is.

The source takes seconds to read, so every fourth kernel is compared unless --all is given.
"""

import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

KERNELS = Path(__file__).parent.parent / "kernels/libraries"
SKIPPED = 77


def report_on(path, *flags):
    command = [os.environ["GPUPROOF"], "--format=json", "--no-cache", "-j1", "--timeout=3", path, "--", *flags]
    return json.loads(subprocess.run(command, capture_output=True, check=False).stdout)


def verdicts_on(path, *flags):
    return {kernel["name"]: kernel["verdict"] for kernel in report_on(path, *flags)["kernels"]}


def compare(path):
    real = verdicts_on(path, "-DGPUPROOF_READ_CCCL=1")
    return [(path.name, name, verdict, real.get(name)) for name, verdict in verdicts_on(path).items()]


def main():
    paths = sorted(KERNELS.glob("cub_*.cu"))[:: 1 if "--all" in sys.argv else 4]
    if "needs CCCL" in str(report_on(paths[0], "-DGPUPROOF_READ_CCCL=1")["errors"]):
        return SKIPPED
    for twin, verdict in ("ok", "proved"), ("bad", "bug"):
        assert verdicts_on(Path(__file__).with_name(f"discontinuity.{twin}.cu")) == {"heads_of_heads": verdict}
    with ThreadPoolExecutor(2) as pool:
        rows = [row for rows in pool.map(compare, paths) for row in rows]
    for row in rows:
        if row[2] != row[3]:
            print(*row)
    same = sum(row[2] == row[3] for row in rows)
    print(f"{same} of {len(rows)} kernels have the same verdict")
    return int(any({row[2], row[3]} == {"proved", "bug"} for row in rows) or same == 0)


if __name__ == "__main__":
    sys.exit(main())
