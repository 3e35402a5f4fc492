"""Measure how the time grows with barrier phases, launch sizes and trip counts, and with host code.

Start-up would flatter the ratios. So for a kernel the time is the verifier's own, and for host code it is the processor
time of the whole command, less that for a program of one stage. Fails if a ratio is over its target, if a kernel is not
proved, or if the size of a buffer is not read.
"""

import functools
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from harness import Run, command_line, verify

LIMIT_S = 120

Sources = dict[str, str]


def kernel(phases: int = 100, block: int = 256, grid: int = 64, trips: int = 100) -> Sources:
    """Each phase reads a neighbour's cell of one tile, and writes its own cell of the other and of a buffer."""
    body = "".join(
        f"tile[{phase % 2}][t] = tile[{1 - phase % 2}][(t + {phase % 3 + 1}) % {block}] + {phase};\n"
        f"out[get_global_id(0)] += tile[{phase % 2}][t];\n"
        "barrier(CLK_LOCAL_MEM_FENCE);\n"
        for phase in range(phases)
    )
    source = (
        f"// gpuproof: block={block} grid={grid}\n"
        "kernel void phases(global int *out) {\n"
        f"local int tile[2][{block}];\n"
        "int t = get_local_id(0);\n"
        "tile[1][t] = t;\n"
        "barrier(CLK_LOCAL_MEM_FENCE);\n"
        f"for (int trip = 0; trip < {trips}; ++trip) {{\n{body}}}\n"
        "}\n"
    )
    return {"phases.cl": source}


LAUNCHER = """
__global__ void fill(float *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = 1;
}
void launch(float *out, int n) { fill<<<(n + 255) / 256, 256>>>(out, n); }
"""

DECLARATIONS = """
#include <cuda_runtime.h>
#include <stdlib.h>
void launch(float *out, int n);
extern unsigned total;
"""


def stage(number: int, choice: str = "") -> str:
    """Ten statements that size a buffer, pass it to the kernel and add to a running total."""
    return f"""
  int size{number} = n + {number % 7};
  {choice}
  size_t bytes{number} = size{number} * sizeof(float);
  float *buffer{number} = NULL;
  cudaMalloc((void **)&buffer{number}, bytes{number});
  cudaMemset(buffer{number}, 0, bytes{number});
  launch(buffer{number}, size{number});
  cudaDeviceSynchronize();
  cudaFree(buffer{number});
  total += size{number};
  total ^= {number};"""


def branching_stage(number: int) -> str:
    """With four branches: three double the number of paths, and one adds a condition to all that follows."""
    return stage(
        number,
        f"""if (rand() % 4 == 0) size{number} += 8;
  if (n > {number}) ++total;
  if (total % 2) total /= 2;
  if (n == {2 * number + 1000}) return 1;""",
    )


def host_main(body: str) -> str:
    return f"""
unsigned total;
int main(int argc, char **argv) {{
  int n = argc > 1 ? atoi(argv[1]) : 100;
  if (n < 1 || n > 1000000) return 1;
{body}
  return total == 0;
}}
"""


def one_file(stages: int, write: Callable[[int], str] = stage) -> Sources:
    return {"main.cu": DECLARATIONS + LAUNCHER + host_main("".join(map(write, range(stages))))}


def folder(files: int) -> Sources:
    """Each file has a function of 20 stages, and `main` calls them all."""
    parts = {f"part{i}": "".join(map(stage, range(20))) for i in range(files)}
    declarations = "".join(f"void {name}(int n);\n" for name in parts)
    return {
        "kernel.cu": LAUNCHER,
        "main.cpp": DECLARATIONS + declarations + host_main("".join(f"  {name}(n);\n" for name in parts)),
        **{f"{name}.cpp": f"{DECLARATIONS}void {name}(int n) {{{body}\n}}\n" for name, body in parts.items()},
    }


def proofs(binary: Path, sources: Sources, runs: int) -> list[Run]:
    with tempfile.TemporaryDirectory() as scratch:
        for name, text in sources.items():
            Path(scratch, name).write_text(text)
        results = [verify(binary, ["."], Path(scratch), LIMIT_S) for _ in range(runs)]
    if results[0].verdict != "proved":
        sys.exit(f"{results[0].verdict}: {results[0].reason}")
    return results


def verifier_seconds(binary: Path, sources: Sources, runs: int) -> float:
    return min(float(result.kernels[0]["seconds"]) for result in proofs(binary, sources, runs))


@functools.cache
def start_up_seconds(binary: Path, runs: int) -> float:
    return min(result.cpu_s for result in proofs(binary, one_file(1), runs))


def host_seconds(binary: Path, sources: Sources, runs: int) -> float:
    results = proofs(binary, sources, runs)
    # A reader that gave up on a long program would seem to scale well.
    if any(need["kind"] == "extent" for verdict in results[0].kernels for need in verdict["needs"]):
        sys.exit("the size of a buffer was not read")
    return min(result.cpu_s for result in results) - start_up_seconds(binary, runs)


@dataclass
class Comparison:
    name: str
    small: Sources
    large: Sources
    target: float
    measure: Callable[[Path, Sources, int], float] = verifier_seconds


COMPARISONS = [
    Comparison("10 and 100 phases", kernel(phases=10), kernel(phases=100), 12),
    Comparison("100 and 1,000 phases", kernel(phases=100), kernel(phases=1000), 12),
    Comparison("64 and 2^30 threads", kernel(block=32, grid=2), kernel(block=1024, grid=2**20), 1.5),
    Comparison("100 and 10^9 trips", kernel(trips=100), kernel(trips=10**9), 1.5),
    Comparison("2,000 and 20,000 statements", one_file(200), one_file(2000), 12, host_seconds),
    Comparison(
        "400 and 4,000 branches", one_file(100, branching_stage), one_file(1000, branching_stage), 12, host_seconds
    ),
    Comparison("10 and 100 files", folder(10), folder(100), 12, host_seconds),
]


def main() -> int:
    parser = command_line(__doc__)
    parser.add_argument("--runs", type=int, default=7, metavar="N", help="of each input (default: 7)")
    options = parser.parse_args()

    print(f"{f'least of {options.runs} runs':28}{'small':>11}{'large':>11}{'ratio':>8}{'target':>8}")
    missed = False
    for each in COMPARISONS:
        small, large = (each.measure(options.binary, sources, options.runs) for sources in (each.small, each.large))
        over = large > each.target * small
        missed |= over
        print(
            f"{each.name:28}{small * 1e3:8.1f} ms{large * 1e3:8.1f} ms{large / small:8.1f}{each.target:8.1f}"
            + "  over the target" * over
        )
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main())
