"""Kernels get the launches of their programs, however the files are given."""

import json

from scenario import BUG, ERROR, HOOK, PASSED, Scenario

KERNEL = """__global__ void k(int *p) { p[threadIdx.x] = 1; }
void fill(int *p, int threads) { k<<<1, threads>>>(p); }
"""
MAIN = """#include <cuda_runtime.h>
void fill(int *, int);
int size();
int main() { int *p; cudaMalloc((void **)&p, 64 * sizeof(int)); fill(p, size()); }
"""
PITCHED = """#include <cstdio>
__global__ void copy(float *to, const float *from, int stride) {
  int at = (blockIdx.y * 16 + threadIdx.y) * stride + blockIdx.x * 32 + threadIdx.x;
  to[at] = from[at];
}
int main() {
  int size[2];
  float *to, *from;
  size_t pitch;
  fread(size, sizeof(int), 2, stdin);
  cudaMallocPitch(&to, &pitch, size[0] * sizeof(float), size[1]);
  cudaMallocPitch(&from, &pitch, size[0] * sizeof(float), size[1]);
  copy<<<dim3(size[0] / 32, size[1] / 16), dim3(32, 16)>>>(to, from, pitch / sizeof(float));
}
"""
FILES = "gpu/k.cu", "app/main.cpp", "app/size.cc"


class Programs(Scenario):
    def setUp(self):
        super().setUp()
        self.write("gpuproof.toml", "")
        self.write("gpu/k.cu", KERNEL)
        self.write("app/main.cpp", MAIN)
        self.write("app/size.cc", "int size() { return 65; }\n")

    def write_build(self, flags=""):
        compilers = "nvcc", "g++", f"clang++ {flags}"
        entries = [{"directory": ".", "file": f, "command": c} for f, c in zip(FILES, compilers, strict=True)]
        self.write("compile_commands.json", json.dumps(entries))

    def test_each_way_to_give_the_files_has_the_same_report(self):
        self.write_build()
        self.write("broken.cpp", "#error no part of any program\n")
        for status, size in (BUG, 65), (PASSED, 64):
            self.write("app/size.cc", f"int size() {{ return {size}; }}\n")
            whole = self.expect(status, ".")
            for arguments in ["gpu"], FILES, *([*HOOK, file] for file in FILES):
                self.assertEqual(self.expect(status, *arguments), whole, arguments)
            self.assertEqual(self.expect(status, "-p", ".", "--arch", "sm_90"), whole)

    def test_rows_of_one_width_share_a_pitch_and_are_held_against_it(self):
        self.write("rows.cu", PITCHED)
        (kernel,) = self.kernels(PASSED, "rows.cu")
        self.assertNotIn("extent", [need["kind"] for need in kernel["needs"]])

    def test_one_named_file_stands_alone(self):
        self.expect(PASSED, "gpu/k.cu")
        self.assertIn("cannot tell the language", self.expect(ERROR, "app/main.cpp"))

    def test_host_code_has_its_own_flags(self):
        self.write("app/size.cc", "int size() { return SIZE; }\n")
        for status, size in (BUG, 65), (PASSED, 64):
            self.write_build(f"-DSIZE={size}")
            self.expect(status, "-p", ".")

    def test_a_caller_in_c(self):
        self.edit("gpu/k.cu", "void fill", 'extern "C" void fill')
        (self.folder / "app/main.cpp").unlink()
        self.write("app/main.c", MAIN.replace("size()", "class", 2).replace("int class;", "enum { class = 65 };"))
        self.expect(BUG, ".", "--", "-std=c++17")

    def test_a_hook_follows_a_header_and_leaves_other_programs_alone(self):
        self.write("app/size.h", "#define SIZE 65\n")
        self.write("app/size.cc", '#include "size.h"\nint size() { return SIZE; }\n')
        self.write("tool/main.cpp", "int main() {}\n")
        self.expect(BUG, *HOOK, "app/size.h")
        self.assertEqual(self.kernels(PASSED, *HOOK, "tool/main.cpp"), [])

    def test_shards_together_give_the_whole_run(self):
        self.write("gpu/clear.cu", KERNEL.replace(" k", " c").replace("fill", "clear"))
        self.write("app/main.cu", MAIN.replace("int size();", "int size(); void clear(int *, int);"))
        self.edit("app/main.cu", "fill(p,", "clear(p, 64); fill(p,")
        (self.folder / "app/main.cpp").unlink()

        def verdicts(*arguments):
            kernels = json.loads(self.run_program("--format", "json", *arguments).stdout)["kernels"]
            return [(kernel["name"], kernel["verdict"], kernel["assumptions"]) for kernel in kernels]

        for inputs in ["."], ["gpu/k.cu", "gpu/clear.cu", "app/main.cu", "app/size.cc"]:
            whole = sorted(verdicts(*inputs))
            self.assertEqual([each[:2] for each in whole], [("c", "proved"), ("k", "bug")])
            self.assertEqual(sorted(v for n in (1, 2, 3) for v in verdicts("--shard", f"{n}/3", *inputs)), whole)

    def test_a_finding_in_host_code_is_in_sarif_and_baselines(self):
        self.write("gpu/k.cu", "__global__ void k(int *p) {}\n")
        launch = "int *p; void *all[] = {&p}; cudaLaunchKernel((void *)k, 1, 2048, all, 0, 0);"
        self.write("app/main.cpp", f"#include <cuda_runtime.h>\nvoid k(int *);\nint main() {{ {launch} }}\n")
        (result,) = json.loads(self.expect(BUG, "--format", "sarif", "."))["runs"][0]["results"]
        self.assertEqual(result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"], "app/main.cpp")
        self.expect(PASSED, "--write-baseline", "known.json", ".")
        self.write("app/main.cpp", "\n" + self.read("app/main.cpp"))
        for arguments in ["."], [*HOOK, "app/main.cpp"]:
            self.expect(PASSED, "--baseline", "known.json", *arguments)

    def test_a_fix_is_sought_at_the_launch_of_the_program(self):
        kernel = """__global__ void k(int *p) {
  __shared__ int s[64];
  s[threadIdx.x] = 1;
  p[threadIdx.x] = s[63 - threadIdx.x];
}
void fill(int *p, int threads) { k<<<1, threads>>>(p); }
"""
        self.write("app/size.cc", "int size() { return 64; }\n")
        for inputs in ["."], FILES, [*HOOK, "app/main.cpp"]:
            self.write("gpu/k.cu", kernel)
            self.expect(PASSED, "--fix", *inputs)
            self.assertEqual(self.read("gpu/k.cu").count("__syncthreads"), 1)
