// The overrun needs a block that nobody would launch, and the call stands in the way of a proof
// under any condition. That is no bug.
// expect: unknown
// expect-message: a call to 'neighbour'
// expect-message: index 64 is out of bounds for 'cell', which has 64 elements
__device__ float neighbour(float *cells);
__global__ void pair_sums(float *out) {
  __shared__ float cell[64];
  cell[threadIdx.x] = out[threadIdx.x]; // expect-here
  out[threadIdx.x] = cell[threadIdx.x] + neighbour(cell); // expect-here
}
