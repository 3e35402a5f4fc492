"""A PyTorch extension is read as a whole, and alike with PyTorch's own headers in reach."""

from scenario import BUG, PASSED, UNPROVED, Scenario

KERNEL = """#include <ATen/ATen.h>
__global__ void fill(float *out) { out[threadIdx.x] = 1; }
at::Tensor filled(const at::Tensor &x) {
  at::Tensor y = at::empty_like(x);
  fill<<<1, 64>>>(y.data_ptr<float>());
  return y;
}
"""
BINDING = """#include <torch/library.h>
at::Tensor filled(const at::Tensor &);
static at::Tensor checked(const at::Tensor &x) {
  TORCH_CHECK(x.dim() == 1 && x.size(0) == 64);
  return filled(x);
}
TORCH_LIBRARY_IMPL(fills, CUDA, m) { m.impl("filled", &checked); }
"""


class Extensions(Scenario):
    def setUp(self):
        super().setUp()
        self.write("csrc/fill.cu", KERNEL)
        self.write("csrc/binding.cpp", BINDING)

    def test_the_checks_of_the_binding_count(self):
        self.assertIn("'out' has 64 elements", self.expect(PASSED, "csrc"))
        self.edit("csrc/binding.cpp", "64", "63")
        self.expect(BUG, "csrc")

    def test_installed_headers_are_not_read(self):
        alone = self.expect(PASSED, "csrc")
        for header in "ATen/ATen.h", "ATen/Functions.h", "torch/library.h":
            self.write(f"include/{header}", "#error not for this compiler\n")
        self.assertEqual(self.expect(PASSED, "-Iinclude", "csrc"), alone)

    def test_a_folder_of_the_project_may_have_the_name_of_one_of_pytorch(self):
        self.write("own/torch/sizes.h", "#define COUNT 63\n")
        self.edit("csrc/binding.cpp", "static", "#include <torch/sizes.h>\nstatic")
        self.edit("csrc/binding.cpp", "64", "COUNT")
        self.expect(BUG, "-Iown", "csrc")

    def test_a_condition_is_worded_as_a_check(self):
        self.write(
            "rows.cu",
            """#include <torch/extension.h>
__global__ void fill(float *out, int width) { *(float4 *)(out + threadIdx.x * width) = {}; }
void filled(torch::Tensor x) { fill<<<1, 32>>>(x.data_ptr<float>(), x.size(1)); }
""",
        )
        self.assertIn("TORCH_CHECK(x.size(1) % 4 == 0)", self.expect(UNPROVED, "rows.cu"))
