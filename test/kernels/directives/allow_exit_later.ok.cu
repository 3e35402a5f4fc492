// The correct twin of allow_exit_later.bad.cu.
// expect: proved
// gpuproof: block=64 grid=1
__global__ void allow_exit_later() {
  unsigned t = threadIdx.x;
  if (t < 32)
    __syncthreads(); // gpuproof: allow divergence -- the rest leave
}
