"""The instances of a template share proofs, conditions and a budget, and are reported together."""

import re

from scenario import BUG, PASSED, UNPROVED, Scenario

MAP = """template <int Op> __device__ float apply(float x) { return Op % 2 ? expf(x) * Op : sinf(x) + Op; }
template <int Op> __global__ void map(const float *in, float *out) {
  out[threadIdx.x / (Op == 99 ? 2 : 1)] = apply<Op>(in[threadIdx.x]);
}
template <int... Op> void all(const float *in, float *out) { (map<Op><<<1, 64>>>(in, out), ...); }
void run(const float *in, float *out) { all<1, 2, 3, 4, 5, 6, 7, 8>(in, out); }
"""
ROWS = """template <class T> __global__ void fill(T *out, int pitch) {
  out[blockIdx.x * pitch + threadIdx.x] = blockIdx.x;
}
template <class... T> void all(void *out, int pitch) { (fill<<<4, 64>>>((T *)out, pitch), ...); }
void run(void *out, int pitch) { all<float, short, double>(out, pitch); }
"""


class Instances(Scenario):
    def test_those_that_differ_only_in_their_arithmetic_are_verified_once(self):
        self.write("map.cu", MAP)
        self.assertEqual([kernel["verdict"] for kernel in self.kernels(PASSED, "map.cu")], ["proved"] * 8)
        stored = [file for file in (self.folder / ".cache").rglob("*") if file.name.startswith("llvmcache-")]
        self.assertEqual(len(stored), 2)

    def test_one_that_differs_in_an_index_has_its_own_verdict(self):
        self.write("map.cu", MAP.replace("7, 8>", "99, 8>"))
        faulty = [kernel["name"] for kernel in self.kernels(BUG, "map.cu") if kernel["verdict"] != "proved"]
        self.assertEqual(faulty, ["map<99>"])

    def test_writes_of_one_value_are_not_taken_for_granted_of_another_instance(self):
        self.write("map.cu", MAP.replace("Op == 99 ? 2 : 1", "2").replace("Op % 2 ? expf(x) * Op :", "Op < 8 ? Op :"))
        faulty = [kernel["name"] for kernel in self.kernels(BUG, "map.cu") if kernel["verdict"] != "proved"]
        self.assertEqual(faulty, ["map<8>"])

    def test_text_gives_the_counts(self):
        self.write("map.cu", MAP.replace("7, 8>", "99, 8>"))
        headlines = re.findall(r"(?:proved|bug): kernel .*", self.expect(BUG, "map.cu"))
        self.assertEqual(
            headlines, ["proved: kernel 'map' (7 of 8 instances)", "bug: kernel 'map' (1 of 8 instances) has 1 fault"]
        )

    def test_all_get_the_conditions_of_the_first(self):
        self.write("rows.cu", ROWS)
        conditions = [kernel["conditions"] for kernel in self.kernels(UNPROVED, "rows.cu")]
        self.assertEqual(conditions, [["requires pitch >= 64"]] * 3)

    def test_those_beyond_the_budget_are_unknown(self):
        self.write("rows.cu", ROWS)
        first, *others = self.kernels(UNPROVED, "--timeout", "0.001", "rows.cu")
        self.assertEqual([kernel["verdict"] for kernel in others], ["unknown"] * 2)
        self.assertNotIn("not reached", str(first["findings"]))
        self.assertIn("this instance was not reached", others[0]["findings"][0]["message"])

    def test_each_lambda_is_a_kernel_of_its_own(self):
        calls = "".join(f"  each<<<1, 64>>>([=] __device__(int i) {{ x[i + {n}] = i; }});\n" for n in range(3))
        launcher = "template <class F> __global__ void each(F f) { f(threadIdx.x); }\n"
        self.write("each.cu", f"{launcher}void run(float *x) {{\n{calls}}}\n")
        self.assertEqual(self.expect(PASSED, "each.cu").count("proved: kernel 'each<(lambda"), 3)
