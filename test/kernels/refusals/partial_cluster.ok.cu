// The grid is two clusters.
// expect: proved
__global__ void __cluster_dims__(4, 1, 1) clear(float *out) {
  out[blockIdx.x * 32 + threadIdx.x] = 0;
}

void run(float *out) { clear<<<8, 32>>>(out); }
