"""A baseline excuses what it recorded, and nothing else."""

import json

from scenario import BUG, PASSED, RACY, UNPROVED, Scenario

BOUNDED = """__global__ void k(float *o) {
  __shared__ float u[512];
  u[threadIdx.x] = 1;
  __syncthreads();
  o[blockIdx.x * blockDim.x + threadIdx.x] = u[0];
}
"""
CALLING = """__device__ float ext(float *);
// gpuproof: block=64 grid=1
__global__ void k(float *o) {
  __shared__ float u[64];
  int t = threadIdx.x;
  u[t] = ext(o + t);
  __syncthreads();
  o[t] = u[63 - t];
}
"""
LAUNCHED = """__global__ void k(float *o, int n) {
  __shared__ float u[64];
  u[threadIdx.x + n] = 1;
}
void launch(float *p, int threads, int n) { k<<<1, threads>>>(p, n); }
int main() {
  launch(nullptr, 128, 0);
  launch(nullptr, 32, 1);
}
"""


class Baselines(Scenario):
    def record(self, source, *options):
        self.write("a.cu", source)
        self.expect(PASSED, "--write-baseline", "b.json", *options, "a.cu")
        self.compare(PASSED, *options)

    def compare(self, status, *options):
        return self.expect(status, "--baseline", "b.json", *options, "a.cu")

    def test_another_condition(self):
        self.record(BOUNDED)
        self.edit("a.cu", "512", "8")
        self.compare(UNPROVED)

    def test_another_overload(self):
        body = "o[blockIdx.x * blockDim.x + threadIdx.x]"
        self.record(
            "__device__ float ext(void *);\n"
            f"__global__ void k(float *o) {{ {body} = ext(o); }}\n"
            f"__global__ void k(double *o) {{ {body} = 2; }}\n"
        )
        self.edit("a.cu", "= 2;", "= ext(o);")
        self.compare(UNPROVED)

    def test_another_launch(self):
        edits = [("32, 1", "256, 1"), ("32, 1", "128, 1"), ("32, 1);", "32, 1);\n  k<<<1, 128>>>(0, 0);")]
        for old, new in edits:
            self.record(LAUNCHED)
            self.edit("a.cu", old, new)
            self.compare(BUG)

    def test_another_target(self):
        source = RACY.replace("= t;", "= t;\n#if __CUDA_ARCH__ >= 800\n__syncthreads();\n#endif")
        self.record(source, "--arch", "sm_70,sm_80")
        self.compare(PASSED, "--arch", "sm_70")
        self.edit("a.cu", ">= 800", ">= 900")
        self.compare(BUG, "--arch", "sm_70,sm_80")

    def test_a_race_beside_a_call_that_is_not_modelled(self):
        self.record(CALLING)
        self.edit("a.cu", "__syncthreads();", "")
        self.compare(BUG, "--fail-on", "bug")

    def test_another_kind_that_is_open(self):
        self.record(CALLING.replace("u[63 - t];", "u[63 - t];\n  ext(o);"))
        self.edit("a.cu", "__syncthreads();", "")
        self.compare(UNPROVED)

    def test_another_fault_with_the_same_cause(self):
        overrun = RACY.replace("tile[t] = t;", "tile[t + 1] = t;\n  __syncthreads();")
        diverging = RACY.replace("tile[t] = t;", "tile[t] = t;\n  if (t < 32) __syncthreads();")
        for source, line, status in [
            (RACY, "out[t] += tile[63 - t];", BUG),
            (overrun, "out[t] += tile[t + 2];", BUG),
            (overrun, "if (t == 5) out[t] = tile[64 * t];", BUG),
            (diverging, "if (t < 16) __syncthreads();", UNPROVED),
        ]:
            with self.subTest(line):
                self.record(source)
                self.edit("a.cu", "% 64];", "% 64];\n  " + line)
                self.compare(status)

    def test_an_unknown_kernel_may_change_otherwise(self):
        self.record(CALLING)
        self.edit("a.cu", "u[63 - t]", "2 * u[t ^ 1]")
        self.compare(PASSED)

    def test_a_faster_or_slower_machine(self):
        arrays = "".join(f"__shared__ float s{i}[64];\ns{i}[t] = t;\nx += s{i}[63 - t];\n" for i in range(150))
        source = "// gpuproof: block=64 grid=1\n__global__ void k(float *o) { int t = threadIdx.x; float x = 0;\n"
        for written, checked in ("0.001", "0.7"), ("0.3", "0.7"), ("0.7", "0.001"):
            self.write("b.json", "")
            self.record(source + arrays + "o[t] = x; }\n", "--no-fixes", "--timeout", written)
            self.compare(PASSED, "--no-fixes", "--timeout", checked)
        self.edit("a.cu", "o[t] = x;", "o[0] = x + t;")
        self.compare(BUG, "--no-fixes", "--timeout", "0.001")

    def test_version_1_still_opens_and_is_rewritten(self):
        self.write("a.cu", RACY + BOUNDED.replace("void k", "void bounded"))
        race = {"kernel": "k", "kind": "race", "code": ["tile[t] = t;", "out[t] = tile[(t + 1) % 64];"]}
        conditional = {"file": "a.cu", "kernel": "bounded", "kind": "conditional", "code": []}
        entries = [{"file": "a.cu", **race}, conditional, {"file": "other.cu", **race}]
        self.write("b.json", json.dumps({"version": 1, "entries": entries}))
        self.compare(PASSED)
        self.expect(PASSED, "--write-baseline", "b.json", "a.cu")
        bounded, racy, other = json.loads(self.read("b.json"))["entries"]
        self.assertEqual(bounded["conditions"], ["requires blockDim.x <= 512"])
        self.assertEqual((racy["code"], racy["launch"]), (race["code"], "block=64,1,1 grid=1,1,1"))
        self.assertEqual(other, entries[2])

    def test_shards_keep_the_entries_of_each_other(self):
        self.write("k.cuh", LAUNCHED.split("void launch")[0])
        for name, threads in ("a.cu", 128), ("b.cu", 256):
            self.write(name, f'#include "k.cuh"\nvoid f() {{ k<<<1, {threads}>>>(nullptr, 0); }}\n')
        for shard in "1/3", "2/3", "3/3":
            self.expect(PASSED, "--write-baseline", "b.json", "--shard", shard, ".")
        self.assertNotIn("no longer occurs", self.expect(PASSED, "--baseline", "b.json", "."))
        self.edit("b.cu", "256", "64")
        self.assertIn("no longer occurs", self.expect(PASSED, "--baseline", "b.json", "."))
