// The correct twin of lock_other_warp.bad.cu.
// expect: proved
// options: --warp-sync 32
// gpuproof: block=64 grid=1
__global__ void lock_other_warp(int *out) {
  __shared__ int tile[64];
  unsigned t = threadIdx.x;
  tile[t] = t;
  out[t] = tile[t ^ 16];
}
