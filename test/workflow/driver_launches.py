"""A kernel that the program finds by its name, and launches through the driver."""

from scenario import BUG, PASSED, UNPROVED, Scenario

KERNEL = 'extern "C" __global__ void fill(int *p, int n) { if (threadIdx.x < n) p[threadIdx.x] = 1; }\n'
MAIN = """#include <cuda.h>
int main(int argc, char **argv) {
  CUmodule module;
  CUfunction function;
  CUdeviceptr p;
  cuModuleLoad(&module, "fill.fatbin");
  cuModuleGetFunction(&function, module, "fill");
  cuMemAlloc(&p, 64 * sizeof(int));
  int n = 64;
  void *arguments[] = {&p, &n};
  cuLaunchKernel(function, 1, 1, 1, 128, 1, 1, 0, nullptr, arguments, nullptr);
}
"""


class DriverLaunches(Scenario):
    def setUp(self):
        super().setUp()
        self.write("fill.cu", KERNEL)
        self.write("main.cpp", MAIN)

    def test_sizes_arguments_and_allocations_are_read(self):
        (kernel,) = self.kernels(PASSED, ".")
        self.assertEqual(([site["line"] for site in kernel["launchedAt"]], kernel["needs"]), ([11], []))
        self.edit("main.cpp", "n = 64", "n = 65")
        self.assertIn("'p[64]' is out of bounds", self.expect(BUG, "."))

    def test_a_configured_launch_is_read_too(self):
        self.edit(
            "main.cpp",
            "cuLaunchKernel(function, 1, 1, 1, 128, 1, 1, 0, nullptr, ",
            "CUlaunchConfig shape = {1, 1, 1, 128, 1, 1}; cuLaunchKernelEx(&shape, function, ",
        )
        self.assertEqual([kernel["needs"] for kernel in self.kernels(PASSED, ".")], [[]])
        self.edit("main.cpp", "n = 64", "n = 65")
        self.assertIn("'p[64]' is out of bounds", self.expect(BUG, "."))

    def test_a_name_that_is_not_read_may_be_any_kernel(self):
        self.edit(
            "main.cpp", "  int n", "  CUfunction other;\n  cuModuleGetFunction(&other, module, argv[1]);\n  int n"
        )
        self.assertEqual([bool(kernel["launchedAt"]) for kernel in self.kernels(PASSED, ".")], [True, False])

    def test_a_loaded_module_does_not_keep_its_initial_values(self):
        self.write(
            "fill.cu",
            "__constant__ int step = 1;\n"
            + KERNEL.replace("p[threadIdx.x] = 1", "p[threadIdx.x * step] = threadIdx.x"),
        )
        self.expect(UNPROVED, ".")

    def test_a_size_that_the_device_chooses_shows_no_bug(self):
        self.write("fill.cu", KERNEL.replace("p[threadIdx.x]", "p[threadIdx.x % 128]"))
        asking = (
            "int units;\n  cuDeviceGetAttribute(&units, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, 0);\n  int n = 256;"
        )
        self.edit("main.cpp", "int n = 64;", asking)
        self.edit("main.cpp", "64 * sizeof", "128 * sizeof")
        self.edit("fill.cu", "= 1;", "= threadIdx.x;")
        self.edit("main.cpp", "128, 1, 1", "units < 2 ? 256 : 128, 1, 1")
        self.assertIn("may never make this launch", self.expect(UNPROVED, "."))
        self.edit("main.cpp", "units < 2", "argc < 2")
        self.expect(BUG, ".")
