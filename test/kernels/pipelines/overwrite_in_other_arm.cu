// The write over `x` stands after its last use, but runs before it.
// expect: unknown
// expect-message: a race on 'x': the prover has no rule for how these threads are ordered
#include <cuda/barrier>
// gpuproof: block=2 grid=1
__global__ void reuse(int *out) {
  __shared__ cuda::barrier<cuda::thread_scope_block> x, y;
  if (threadIdx.x == 0) {
    init(&x, 1);
    init(&y, 1);
  }
  __syncthreads();
  if (threadIdx.x == 0) {
    y.wait_parity(0);
    x.arrive_and_wait(); // expect-here
    *out = 1;
  } else {
    *(unsigned long *)&x = 0; // expect-here
    (void)y.arrive();
  }
}
