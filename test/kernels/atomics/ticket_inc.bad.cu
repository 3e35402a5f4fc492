// atomicInc hands out slots.
// Its limit turns the counter back to 0.
// expect: bug race
// gpuproof: block=64 grid=any
__global__ void append(unsigned *count, int *out) {
  out[atomicInc(count, 15)] = blockIdx.x * blockDim.x + threadIdx.x; // expect-here
}
