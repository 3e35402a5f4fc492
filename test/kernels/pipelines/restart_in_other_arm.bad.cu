// The second start of `x` stands before its uses, but runs among them. After it, the wait for
// parity 1 passes at once.
// expect: bug race
// expect: bug divergence
#include <cuda/barrier>
// gpuproof: block=3 grid=1
__global__ void restart(int *out) {
  __shared__ cuda::barrier<cuda::thread_scope_block> x, y, z;
  __shared__ int s;
  if (threadIdx.x == 0) {
    init(&x, 1);
    init(&y, 2);
    init(&z, 1);
  }
  __syncthreads();
  if (threadIdx.x == 0) {
    y.wait_parity(0);
    init(&x, 1);
    (void)z.arrive();
  }
  if (threadIdx.x == 1) {
    x.wait_parity(0);
    (void)y.arrive();
    z.wait_parity(0);
    x.wait_parity(1); // expect-here
    *out = s; // expect-here
  }
  if (threadIdx.x == 2) {
    (void)x.arrive();
    x.wait_parity(0);
    (void)y.arrive();
    z.wait_parity(0);
    s = 1; // expect-here
    (void)x.arrive();
  }
}
