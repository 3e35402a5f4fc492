"""A fault that shows at an ordinary launch is a bug, however little time there is."""

from scenario import BUG, PASSED, RACY, UNPROVED, Scenario

NEVER_WAITS = """
__kernel void k(__global const float4 *in, __global float *out, __local float4 *now, __local float4 *later, int count) {
  int size = get_local_size(0);
  float sum = 0;
  for (int round = 0; round < count / size; round++) {
    async_work_group_copy(later, in + round * size, size, 0);
    for (int j = 0; j < size; j++)
      for (int a = 0; a < 16; a++) sum += length(now[j] + (float)a);
    __local float4 *spent = now; now = later; later = spent;
  }
  out[get_global_id(0)] = sum;
}
"""
REDUCTION = """__global__ void k(const float *in, float *out, int n) {
  __shared__ float part[256];
  int t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
  part[t] = i < n ? in[i] : 0;
  for (int step = blockDim.x / 2; step > 0; step /= 2) {
    __syncthreads();
    if (t < step) part[t] += part[t + step];
  }
  if (t == 0) out[blockIdx.x] = part[0];
}
"""
HOST = "void run(float *in, float *out, int n) { k<<<(n + 255) / 256, 256>>>(in, out, n); }\n"


class OrdinaryLaunches(Scenario):
    def test_copies_that_are_never_waited_for(self):
        self.write("a.cl", NEVER_WAITS)
        for timeout in "0.000001", "1":
            self.expect(BUG, "--fail-on", "bug", "--no-fixes", "--timeout", timeout, "a.cl")

    def test_a_missing_barrier(self):
        racy = REDUCTION.replace("__syncthreads();", "")
        for source in RACY, racy, racy + HOST:
            self.write("a.cu", source)
            self.assertIn("[race]", self.expect(BUG, "--no-fixes", "--timeout", "0.000001", "a.cu"))

    def test_a_fault_in_a_ragged_block(self):
        self.write("a.cl", "kernel void k(int n) { if (get_global_id(0) < n) barrier(CLK_LOCAL_MEM_FENCE); }")
        self.assertIn("[divergence]", self.expect(BUG, "--timeout", "0.000001", "a.cl"))

    def test_a_fault_that_a_condition_cures_is_no_bug(self):
        rows = "__global__ void k(int *o, int pitch) { o[blockIdx.x * pitch + threadIdx.x] = blockIdx.x; }\n"
        for source in REDUCTION, REDUCTION + HOST, rows:
            self.write("a.cu", source)
            self.expect(UNPROVED, "--timeout", "0.000001", "a.cu")

    def test_a_fault_that_is_allowed_or_not_asked_for_is_no_bug(self):
        self.write("a.cu", RACY)
        self.expect(PASSED, "--fail-on", "bug", "--checks", "bounds", "--timeout", "0.000001", "a.cu")
        self.edit("a.cu", "= t;", "= t; // gpuproof: allow race -- any value will do")
        self.expect(PASSED, "--fail-on", "bug", "--timeout", "0.000001", "a.cu")
