// A function with no body that takes and gives plain values is most likely pure.
// expect: conditional
// expect-condition: requires blockDim.x <= 64
// expect-condition: pure partner
__device__ float partner(float);
__global__ void pair_sums(float *out) {
  __shared__ float cell[64];
  cell[threadIdx.x] = out[threadIdx.x];
  out[threadIdx.x] = cell[threadIdx.x] + partner(cell[threadIdx.x]);
}
