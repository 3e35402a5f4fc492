// A mask rounds an address up within its array, which has room for that.
// expect: proved
// gpuproof: block=64 grid=1
__global__ void reverse(float *out) {
  __shared__ char arena[271];
  float *tile = (float *)(((size_t)arena + 15) & ~size_t(15));
  tile[threadIdx.x] = 1;
  __syncthreads();
  out[threadIdx.x] = tile[63 - threadIdx.x];
}
