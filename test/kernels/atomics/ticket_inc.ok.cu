// atomicInc hands out slots.
// expect: proved
// gpuproof: block=64 grid=any
__global__ void append(unsigned *count, int *out) {
  out[atomicInc(count, 0xffffffffu)] = blockIdx.x * blockDim.x + threadIdx.x;
}
