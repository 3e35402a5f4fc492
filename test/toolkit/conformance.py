"""The built-in CUDA headers agree with those of the toolkit that `nvcc` uses.

With --update, rewrites the list of the toolkit's names instead.
"""

# Long lists of names read better as words.
# ruff: noqa: SIM905
import fnmatch
import itertools
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import textwrap
import unittest
from functools import cache
from pathlib import Path

from declarations import Declaration, Kind, declarations_in

RELEASE = "13.0"
SKIPPED = 77
# The system's, since that of our own toolchain may be too new for NVCC.
HOST_COMPILER = shutil.which("g++", path=os.defpath)
HEADERS = Path(__file__).resolve().parents[2] / "frontend/headers"
NAMES = HEADERS / "toolkit_names.txt"
LIBRARIES = ["cooperative_groups", "cub", "cuda", "nv", "nvcuda", "thrust"]

BUILT_IN = """cuda.h cudaTypedefs.h cuda_fp16.h cuda_bf16.h cuda_fp8.h cuda_fp6.h cuda_fp4.h cuComplex.h
    math_constants.h mma.h
    cuda_pipeline.h cuda_awbarrier.h cooperative_groups.h cooperative_groups/reduce.h
    cooperative_groups/scan.h cooperative_groups/memcpy_async.h curand_kernel.h cublas_v2.h cublasLt.h cufft.h
    nv/target cuda/atomic cuda/barrier cuda/pipeline""".split()
CUB = [f"cub/block/block_{name}.cuh" for name in "reduce scan load store exchange radix_sort merge_sort".split()]
CUB += [f"cub/warp/warp_{name}.cuh" for name in "reduce scan load store exchange merge_sort".split()]
CUB += [f"cub/device/{path.name}" for path in sorted((HEADERS / "cuda/cub/device").iterdir())]

# Beside the names that are read from the toolkit: patterns for the host's APIs and for internals, and what CUDA 12 had.
UNLISTED = {
    "::": """cuda[A-Z]* cu[A-Z]* CU[a-z]* CU_* CUDA_ERROR_* CUDA_[CR]_[0-9]* cublas* CUBLAS* cufft* CUFFT_* __nv* __NV*
        _NV* __cuda* __CUDA* _CUDA* _CCCL_* _CG_* _LIBCUDACXX_* __internal* THRUST_* CUB_MAX CUB_MIN CUB_IS_DEVICE_CODE
        CUB_QUOTIENT_CEILING CUB_ROUND_UP_NEAREST""",
    "cub": """_* detail* internal BFI ConstantInputIterator CountingInputIterator DiscardOutputIterator
        DivideAndRoundUp Difference Division GridBarrier IADD3 If Int2Type LaneMask* PRMT SHFL_* SHL_ADD SHR_ADD
        ThreadTrap TransformInputIterator WARP_A* WARP_BALLOT CTA_SYNC_*""",
    "thrust": "_* detail* internal binary_function identity not1 not2 null_type nullopt optional unary_function",
    "cooperative_groups": "_* detail* multi_grid_group this_multi_grid",
}

# Host code alone uses these, and they have only their common fields.
PARTIAL_TYPES = """cudaDeviceProp cudaFuncAttributes cudaPointerAttributes cudaResourceDesc cudaTextureDesc
    cudaLaunchAttribute cudaLaunchAttributeValue cublasLtMatmulHeuristicResult_t""".split()

# Device functions that give `unknown` by their names: the device runtime, and helpers of the toolkit's own.
UNMODELLED = """cuda[A-Z]* __cuda* __internal* __*_impl __*_internal __float_simpl_* __[a-z]*Atomic* __pm[0-3]
    __finitel __isinfl __isnanl __signbitl __nv_associate_access_property
    __nv_memcpy_async_* all any ballot syncthreads_* dadd dsub dmul double2* float2double
    int2double uint2double ll2double ull2double""".split()
CURAND = "curand curand4 curand_init curand_uniform* curand_*normal* curand_poisson curand_poisson4 skipahead*".split()


def run(*command: str | Path) -> str:
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stderr
    return result.stdout + result.stderr


def nvcc(*arguments: str | Path) -> str:
    return run("nvcc", "-ccbin", HOST_COMPILER, *arguments)


def source(text: str) -> Path:
    with tempfile.NamedTemporaryFile("w", suffix=".cu", dir=".", delete=False) as file:
        file.write(text)
    return Path(file.name)


def includes(headers: list[str]) -> str:
    return "".join(f"#include <{header}>\n" for header in headers)


def matches(name: str, patterns: list[str]) -> bool:
    return any(fnmatch.fnmatchcase(name, pattern) for pattern in patterns)


def include_folder() -> Path:
    """NVCC is asked, since what is on the PATH may be a script that stands outside the toolkit."""
    return Path(re.search(r'INCLUDES="-I([^"]+)"', nvcc("--dryrun", "-E", source("")))[1]).resolve()


@cache
def theirs() -> list[Declaration]:
    folder = include_folder()
    library = [
        str(path.relative_to(folder / "cccl"))
        for pattern in (
            "cuda/[a-z]*",
            "cuda/std/[a-z]*",
            "cub/[a-z]*",
            "cub/block/*",
            "cub/warp/*",
            "cub/thread/*",
            "cub/iterator/*",
            "thrust/*.h",
            "thrust/iterator/*.h",
            "thrust/system/cuda/*.h",
        )
        for path in sorted((folder / "cccl").glob(pattern))
        if path.is_file()
    ]
    file = source(includes([*BUILT_IN, *library]))
    options = ["-std=c++20", "-arch=sm_90a", "-DLIBCUDACXX_ENABLE_EXPERIMENTAL_MEMORY_RESOURCE"]
    return declarations_in(nvcc(*options, "-E", "-Xcompiler", "-dD", file), folder)


@cache
def ours() -> list[Declaration]:
    options = ["-x", "c++", "-w", "-nostdinc", "-D__CUDA_ARCH__=900", f"-I{HEADERS}/cuda"]
    return declarations_in(run(os.environ["CXX"], *options, "-E", "-dD", source(includes(BUILT_IN + CUB))), HEADERS)


def is_public(declaration: Declaration) -> bool:
    return not any(word.startswith(("_", "detail", "internal")) for word in (*declaration.namespaces, declaration.name))


def scope_of(declaration: Declaration) -> str | None:
    """Where the list of names has it, if it does."""
    library, file = (*declaration.namespaces, "::")[0], declaration.file
    if library not in ["::", *LIBRARIES] or re.match(r"nvtx|cublas|cufft|cuda\.h", file):
        return None
    if library != "::" or declaration.is_member:
        return ("members" if declaration.is_member else library) if is_public(declaration) else None
    if declaration.kind == Kind.MACRO:
        # Those that slip out of a library, such as THREAD_NUM, are as likely the user's own.
        return "::" if re.match("CU|Cub|CCCL|NV_|LIBCU", declaration.name) or "host_defines" in file else None
    return "::" if is_public(declaration) or not file.startswith(("cccl", "curand")) else None


def toolkit_names() -> str:
    scopes = {scope: set(UNLISTED.get(scope, "_* detail* internal").split()) for scope in ["::", *LIBRARIES, "members"]}
    families = [name for name in scopes["::"] if "*" in name]
    for each in theirs():
        if (scope := scope_of(each)) and not (scope == "::" and matches(each.name, families)):
            scopes[scope].add(each.name)
    text = f"# The names of CUDA {RELEASE}, by scope. Written by test/toolkit/conformance.py --update.\n"
    return text + "".join(f"\n[{s}]\n{textwrap.fill(' '.join(sorted(names)), 100)}\n" for s, names in scopes.items())


def shared(kind: Kind) -> list[Declaration]:
    """The toolkit's declarations whose names we declare too."""

    def by_name(declarations: list[Declaration]) -> dict[str, Declaration]:
        return {d.qualified: d for d in declarations if d.kind == kind and not d.is_member and not d.is_template}

    mine = by_name(ours())
    return [each for name, each in sorted(by_name(theirs()).items()) if name in mine]


def cub_types() -> list[str]:
    types = []
    for item, threads, items in [
        ("int", 256, 4),
        ("char", 32, 8),
        ("double", 100, 3),
        ("float4", 64, 16),
        ("short", 20, 1),
    ]:
        whole = (threads + 31) // 32 * 32
        types += [
            *(f"BlockReduce<{item}, {threads}, cub::BlockReduceAlgorithm({a})>" for a in range(3)),
            *(f"BlockScan<{item}, {threads}, cub::BlockScanAlgorithm({a})>" for a in range(3)),
            *(f"BlockExchange<{item}, {threads}, {items}, {sliced}>" for sliced in ("false", "true")),
            f"BlockRadixSort<short, {threads}, {items}, {item}>",
            f"BlockRadixSort<int, {whole}, {items}, cub::NullType, 5, true, cub::BLOCK_SCAN_RAKING,"
            " cudaSharedMemBankSizeEightByte>",
            f"BlockMergeSort<short, 64, {items}, {item}>",
            f"WarpMergeSort<{item}, {items}, 16>",
            f"WarpExchange<{item}, {items}, 8>",
            *(f"Warp{name}<{item}, {min(threads, 32)}>" for name in ("Reduce", "Scan")),
        ]  # fmt: skip
        for name, a in itertools.product(("Load", "Store"), range(6)):
            types.append(f"Block{name}<{item}, {whole}, {items}, cub::Block{name}Algorithm({a})>")
            types.append(f"Warp{name}<{item}, {items}, cub::Warp{name}Algorithm({a % 4})>")
    return [f"cub::{name}::TempStorage" for name in dict.fromkeys(types)]


def library_types() -> list[str]:
    return [
        *(f"cuda::atomic<{item}>" for item in ("bool", "char", "short", "int", "double", "int *", "short2", "int2")),
        "cuda::atomic_ref<int>",
        "cuda::std::atomic_flag",
        "cuda::barrier<cuda::thread_scope_block>",
        "cuda::pipeline_shared_state<cuda::thread_scope_block, 3>",
        "cooperative_groups::thread_block_tile<32>",
        "cub::KeyValuePair<int, double>",
        "decltype(threadIdx)",
    ]


def evaluate(expressions: list[str]) -> list[int]:
    """What NVCC makes of constant expressions."""
    values = ",\n".join(f"(unsigned long long)({each})" for each in expressions)
    file = source(f"{includes(BUILT_IN + CUB)}__device__ unsigned long long values[] = {{{values}, 1}};")
    nvcc("-arch=sm_90", "-w", "-ptx", "-o", "values.ptx", file)
    ptx = Path("values.ptx").read_text()
    data = bytes(map(int, re.search(r"\.b8 values\[\d+\] = \{(.*)\}", ptx)[1].split(",")))
    return [int.from_bytes(data[8 * at : 8 * at + 8], "little") for at in range(len(expressions))]


def refuted(claims: list[str], *options: str, headers: list[str] = BUILT_IN + CUB) -> list[str]:
    """The constant expressions that are false or do not compile behind the built-in headers."""
    start = f"{includes(headers)}template <class T> __device__ T make(void (*)(T));\n__device__ void claims() {{\n"
    lines = "".join(f"static_assert({claim});\n" for claim in [*claims, "false"])
    file = source(f"{start}{lines}}}\n")
    command = [os.environ["GPUPROOF"], "--no-cache", "--format", "json", *options, file]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    errors = {error["line"]: error["message"] for error in json.loads(result.stdout)["errors"]}
    first = start.count("\n") + 1
    assert errors.pop(first + len(claims), None), f"the last claim was not read: {errors}"
    return [f"{claims[line - first]}: {message}" for line, message in errors.items()]


class Conformance(unittest.TestCase):
    def hold(self, failures: list[str]) -> None:
        if failures:
            self.fail("\n" + "\n".join(failures))

    def test_names_are_listed(self):
        self.assertTrue(NAMES.read_text() == toolkit_names(), f"{NAMES} is out of date: run this with --update")

    def test_layouts_and_constants(self):
        types = [each.qualified for each in shared(Kind.TYPE) if each.name not in PARTIAL_TYPES]
        types += cub_types() + library_types()
        expressions = [f"{measure}({name})" for name in types for measure in ("sizeof", "alignof")]
        expressions += [each.qualified for each in shared(Kind.ENUMERATOR)]
        for macro in shared(Kind.MACRO):
            if re.fullmatch(r" +\(?-?(0x[0-9a-fA-F]+|\d+)[UL]*\)? *", macro.text):
                expressions.append(macro.name)
            elif re.fullmatch(r" +\(?-?\d+\.\d*(e[+-]?\d+)?f?\)? *", macro.text):
                expressions.append(f"{macro.name} == {macro.text}")
        self.assertGreater(len(expressions), 1000)
        values = evaluate(expressions)
        self.hold(refuted([f"(unsigned long long)({e}) == {v}ull" for e, v in zip(expressions, values, strict=True)]))

    def test_device_functions_take_the_same_arguments_and_give_the_same_type(self):
        claims = set()
        for each in theirs():
            if each.kind != Kind.FUNCTION or not each.is_device or each.is_template or each.is_member:
                continue
            if each.namespaces or each.file.startswith("cccl") or matches(each.name, UNMODELLED):
                continue
            if each.file.startswith("curand") and (not matches(each.name, CURAND) or "Test" in str(each.parameters)):
                continue
            if "..." in each.parameters or (each.name == "fma" and len(each.parameters) == 4):
                continue
            arguments = ", ".join(f"make((void (*)({p}))0)" for p in each.parameters if p != "void")
            claims.add(f"__is_same(decltype({each.name}({arguments})), {each.text})")
        self.assertGreater(len(claims), 1000)
        self.hold(refuted(sorted(claims)))

    def test_host_apis_compile_as_c(self):
        headers = "stdlib.h cuda_runtime.h cuda.h cuda_profiler_api.h cublasLt.h curand.h cufft.h".split()
        body = """int main() {
            struct cudaDeviceProp device; dim3 block = {1, 2, 3}; float4 v = make_float4(1, 2, 3, 4); void *p;
            return cudaGetDeviceProperties(&device, 0) != cudaSuccess || cudaMalloc(&p, sizeof v); }"""
        file = source(includes(headers) + body)
        for folder in (include_folder(), HEADERS / "cuda"):
            run(os.environ["CXX"], "-x", "c", "-std=gnu17", "-fsyntax-only", "-isystem", folder, file)

    def test_predefined_macros(self):
        for target in ("sm_75", "sm_90", "sm_90a", "sm_100f", "sm_103a", "sm_110", "sm_121f"):
            commands = nvcc(f"-arch={target}", "--dryrun", "-ptx", source(""))
            preprocessing = next(line for line in commands.splitlines() if " -E " in line)
            claims = [f"{name} == {value or 1}" for name, value in re.findall(r' "?-D(\w+)=?(\w*)', preprocessing)]
            with self.subTest(target):
                self.hold(refuted(claims, "--arch", target, headers=[]))


if __name__ == "__main__":
    if not HOST_COMPILER or not shutil.which("nvcc") or f"release {RELEASE}," not in run("nvcc", "--version"):
        print(f"There is no nvcc of CUDA {RELEASE} on the PATH, or no g++ for it.")
        sys.exit(SKIPPED)
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        if sys.argv[1:] == ["--update"]:
            NAMES.write_text(toolkit_names())
        else:
            unittest.main()
