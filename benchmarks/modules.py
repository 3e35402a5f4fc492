"""Compile kernels with known answers to SPIR-V or LLVM IR, and verify the modules.

A kernel is a file with `// expect:` comments, as under test/kernels. Its directives are given through gpuproof.toml,
and one with a directive in its body is left out. CUDA always becomes LLVM IR for NVPTX.
Exits 0 unless an answer is wrong, or fewer are right than --at-least asks. An optimiser may remove a fault, so read
the module before you believe that one was MISSED.
"""

import argparse
import json
import re
import shlex
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from harness import BENCHMARKS, Run, command_line, places, shown, tally, verify

LIMIT_S = 120
HEADERS = BENCHMARKS.parent / "frontend/headers"
WRONG = {"MISSED", "FALSE ALARM", "error"}
# Of the options that a kernel asks for, those that are for the compiler.
COMPILER_OPTION = re.compile(r"-D.+|-cl-.+|-std=.+")
DIRECTIVE_OR_KERNEL = re.compile(
    r"^// gpuproof: (.*)|\b(?:__kernel|kernel|__global__)\b[^;{]*?\bvoid\s+(?:__\w+\(.*?\)\s+)?(\w+)", re.MULTILINE
)

# The arguments of Clang for each form. The translator takes `spirv` the rest of the way.
OPENCL_FORMS = {
    "spirv": ["--target=spir64", "-emit-llvm", "-g"],
    "spirv32": ["--target=spir", "-emit-llvm", "-g"],
    "backend": ["--target=spirv64", "-fno-discard-value-names"],
    "llvm": ["--target=spir64", "-emit-llvm", "-g"],
}
CUDA = [
    *("--cuda-device-only", "--cuda-gpu-arch=sm_90", "--cuda-feature=+ptx88", "-nocudainc", "-nocudalib"),
    *(
        "-std=gnu++17",
        "-fdeclspec",
        "-emit-llvm",
        "-g",
        "-fno-discard-value-names",
        "-Xclang",
        "-target-sdk-version=12.8",
    ),
    *("-isystem", str(HEADERS / "cuda"), "-include", str(HEADERS / "cuda/gpuproof_cuda.h")),
]


@dataclass
class Case:
    path: Path
    text: str

    def comments(self, name: str) -> list[str]:
        return re.findall(rf"^// {name}: (.*)", self.text, re.MULTILINE)

    @property
    def options(self) -> list[str]:
        return shlex.split(" ".join(self.comments("options")))

    @property
    def expected(self) -> str:
        return self.comments("expect")[0].split()[0]

    @property
    def can_be_stated(self) -> bool:
        return not re.search(r"gpuproof: *(assert|assume|allow|instantiate)|__(requires|assert|assume)\b", self.text)

    def configuration(self) -> str:
        constants = re.findall(r"^#define (\w+) +([^/\n]+)$", self.text, re.MULTILINE)
        for declaration in re.findall(r"^(?:static )?(?:constexpr|const|enum) [^;(]*;", self.text, re.MULTILINE):
            constants += re.findall(r"(\w+) = ([^,;}]+)", declaration)
        lines = [f"define = {json.dumps([f'{name}=({value})' for name, value in constants])}", "[kernels]"]
        waiting: list[str] = []
        for directive, kernel in DIRECTIVE_OR_KERNEL.findall(re.sub(r"//(?! gpuproof:).*", "", self.text)):
            if directive:
                waiting.append(directive)
            elif waiting:
                lines.append(f"{kernel} = {json.dumps(waiting)}")
                waiting = []
        return "\n".join(lines) + "\n"


def compile_case(case: Case, folder: Path, options: argparse.Namespace) -> Path | None:
    is_cuda = case.path.suffix == ".cu"
    module = folder / ("module.spv" if options.form == "backend" and not is_cuda else "module.bc")
    command = [options.clang, "--no-default-config", "-c", "-w", f"-O{options.level}", case.path, "-o", module]
    own = [option for option in case.options if COMPILER_OPTION.fullmatch(option)]
    dialects = [CUDA] if is_cuda else [[*OPENCL_FORMS[options.form], f"-cl-std=CL{v}"] for v in ("1.2", "2.0")]
    if not any(subprocess.run([*command, *each, *own], capture_output=True).returncode == 0 for each in dialects):
        return None
    if is_cuda or not options.form.startswith("spirv"):
        return module
    writer = [options.binary.with_name("write-spirv"), module, module.with_suffix(".spv")]
    return module.with_suffix(".spv") if subprocess.run(writer, capture_output=True).returncode == 0 else None


def judge(case: Case, run: Run, has_lines: bool) -> str:
    if run.verdict == "error":
        return "error"
    if run.verdict == "proved":
        return "right" if case.expected == "proved" else "MISSED"
    if run.verdict != case.expected:
        return "FALSE ALARM" if run.verdict == "bug" else "undecided"
    if case.expected != "bug":
        return "right"
    faults = shown(run.kernels, [kind for line in case.comments("expect") for kind in line.split()[1:]])
    marked = {(case.path.name, n) for n, line in enumerate(case.text.splitlines(), 1) if "expect-here" in line}
    lines = [places(f) | {(Path(c["file"]).name, c["line"]) for c in f.get("calls", [])} for f in faults]
    return "right" if any(each & marked or not has_lines for each in lines) else "misplaced"


def measure(case: Case, options: argparse.Namespace) -> tuple[str, str]:
    if not case.can_be_stated:
        return "left out", "it has a directive that no configuration can give"
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name) if options.keep is None else options.keep.resolve() / case.path.name
        folder.mkdir(parents=True, exist_ok=True)
        module = compile_case(case, folder, options)
        if module is None:
            return "left out", "it does not compile to that form"
        (folder / "gpuproof.toml").write_text(case.configuration())
        own = [option for option in case.options if not COMPILER_OPTION.fullmatch(option) and option != "--"]
        run = verify(options.binary, [module.name, "--timeout", str(options.timeout), *own], folder, LIMIT_S)
    # LLVM's back end writes no lines.
    return judge(case, run, has_lines=options.form != "backend"), f"{run.verdict} in {run.cpu_s:.1f} s: {run.reason}"


def main() -> int:
    parser = command_line(__doc__)
    parser.add_argument("paths", nargs="*", type=Path, default=[BENCHMARKS.parent / "test/kernels/loops"])
    parser.add_argument("--form", choices=OPENCL_FORMS, default="spirv", help="what OpenCL C becomes")
    parser.add_argument("-O", dest="level", default="2", help="the level of optimisation; default: 2")
    parser.add_argument("--clang", default="clang")
    parser.add_argument("--timeout", type=float, default=30, metavar="SECONDS", help="for each kernel")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="keep the modules there")
    parser.add_argument("--at-least", type=float, default=0, metavar="PERCENT")
    options = parser.parse_args()

    files = sorted(file for path in options.paths for file in (path.rglob("*.c[lu]") if path.is_dir() else [path]))
    cases = [Case(file.resolve(), file.read_text(errors="replace")) for file in files]
    cases = [case for case in cases if case.comments("expect") and case.expected in ("proved", "bug", "conditional")]
    outcomes: dict[str, list[str]] = {}
    with ThreadPoolExecutor(options.j) as pool:
        for case, (outcome, detail) in zip(cases, pool.map(lambda each: measure(each, options), cases), strict=True):
            outcomes.setdefault(case.expected, []).append(outcome)
            if outcome != "right":
                print(f"{outcome:12}{case.path.parent.name}/{case.path.name}: {detail}", flush=True)
    for expected, each in sorted(outcomes.items()):
        print(f"expected {expected}: {tally(each)}")
    measured = [outcome for each in outcomes.values() for outcome in each if outcome != "left out"]
    enough = 100 * measured.count("right") >= options.at_least * len(measured)
    return 0 if measured and enough and not WRONG & set(measured) else 1


if __name__ == "__main__":
    sys.exit(main())
