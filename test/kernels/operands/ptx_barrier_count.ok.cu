// A barrier counts the block's last warp as full.
// expect: proved
// gpuproof: block=48 grid=1
__global__ void mirror(int *out) {
  __shared__ int tile[48];
  tile[threadIdx.x] = threadIdx.x;
  asm volatile("bar.sync 1, 64;" ::: "memory");
  out[threadIdx.x] = tile[47 - threadIdx.x];
  asm volatile("bar.sync 1;" ::: "memory");
  tile[threadIdx.x] = 0;
}
