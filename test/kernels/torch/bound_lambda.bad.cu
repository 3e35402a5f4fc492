// Python may ask for a block more than the tensor holds.
// expect: bug bounds
#include <torch/extension.h>
__global__ void fill(float *out) { out[blockIdx.x * 64L + threadIdx.x] = 1; } // expect-here
static void run(int blocks) { fill<<<blocks, 64>>>(at::empty({4, 64}).data_ptr<float>()); }
void warmUp() { run(1); }
PYBIND11_MODULE(TORCH_EXTENSION_NAME, m) {
  m.def("run", [](int blocks) {
    TORCH_CHECK(blocks >= 1 && blocks <= 5);
    run(blocks);
  }, "Fills a tensor.", py::arg("blocks") = 1);
}
