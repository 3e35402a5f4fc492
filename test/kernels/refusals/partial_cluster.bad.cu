// The grid is no whole number of clusters.
// expect: bug launch
// expect-message: no multiple of the cluster's 4
__global__ void __cluster_dims__(4, 1, 1) clear(float *out) {
  out[blockIdx.x * 32 + threadIdx.x] = 0;
}

void run(float *out) { clear<<<6, 32>>>(out); } // expect-here
