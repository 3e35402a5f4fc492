// Python calls the lambda with any arguments, which it checks.
// expect: proved
#include <torch/extension.h>
__global__ void fill(float *out) { out[blockIdx.x * 64L + threadIdx.x] = 1; }
static void run(int blocks) { fill<<<blocks, 64>>>(at::empty({4, 64}).data_ptr<float>()); }
void warmUp() { run(1); }
PYBIND11_MODULE(TORCH_EXTENSION_NAME, m) {
  m.def("run", [](int blocks) {
    TORCH_CHECK(blocks >= 1 && blocks <= 4);
    run(blocks);
  }, "Fills a tensor.", py::arg("blocks") = 1);
}
