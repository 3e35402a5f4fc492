"""Measure what `gpuproof record` adds to a million launches, and the size of its file.

It needs a C compiler, and Debian's ocl-icd-opencl-dev and pocl-opencl-icd or their like. The kernel is empty, so
this is the worst case. Processor time counts the program and gpuproof together.
"""

import json
import os
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from harness import BENCHMARKS, command_line

PATTERNS = {"same": "all the same", "counter": "a step and a time", "sizes": "and random sizes"}
# This device of PoCL's runs a kernel in the caller's thread, which keeps the times steady.
ENVIRONMENT = {"POCL_DEVICES": "basic", **os.environ}


def seconds(command: list[str | Path], runs: int) -> tuple[float, float]:
    """The medians of the time on the clock and on the processors."""

    def now() -> tuple[float, float]:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return time.perf_counter(), usage.ru_utime + usage.ru_stime

    def once() -> tuple[float, float]:
        start = now()
        subprocess.run(command, env=ENVIRONMENT, check=True)
        end = now()
        return end[0] - start[0], end[1] - start[1]

    wall, cpu = zip(*(once() for _ in range(runs)), strict=True)
    return statistics.median(wall), statistics.median(cpu)


def launches_in(recording: Path) -> int:
    kernels = [kernel for program in json.loads(recording.read_text())["programs"] for kernel in program["kernels"]]
    return sum(group["count"] for kernel in kernels for key in ("launches", "folded") for group in kernel.get(key, []))


def main() -> int:
    parser = command_line(__doc__)
    parser.add_argument("--launches", type=int, default=1_000_000, metavar="N", help="default: a million")
    parser.add_argument("--runs", type=int, default=3, metavar="N", help="of each command (default: 3)")
    options = parser.parse_args()

    with tempfile.TemporaryDirectory() as scratch:
        program, recording = Path(scratch, "launch_loop"), Path(scratch, "run.launches")
        subprocess.run(["/usr/bin/cc", "-O2", BENCHMARKS / "launch_loop.c", "-o", program, "-lOpenCL"], check=True)
        record: list[str | Path] = [options.binary, "record", "-o", recording, "--"]
        # This fills the driver's cache of compiled kernels.
        seconds([*record, program, "same", "1"], 1)
        print(f"{f'{options.launches} launches':20}{'alone':>10}{'recorded':>10}{'more CPU':>10}{'file':>10}")
        for pattern, title in PATTERNS.items():
            command: list[str | Path] = [program, pattern, str(options.launches)]
            alone, recorded = seconds(command, options.runs), seconds(record + command, options.runs)
            if launches_in(recording) != options.launches:
                sys.exit(f"{title}: the recording has {launches_in(recording)} launches")
            times = "".join(f"{each:8.2f} s" for each in (alone[0], recorded[0], recorded[1] - alone[1]))
            print(f"{title:20}{times}{recording.stat().st_size / 1000:7.1f} kB")
    return 0


if __name__ == "__main__":
    sys.exit(main())
