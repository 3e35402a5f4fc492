// expect: proved
// gpuproof: block=64 grid=4096
// gpuproof: requires pitch == 1 << 20
__global__ void fill(int *out, unsigned pitch) {
  out[blockIdx.x * pitch + threadIdx.x] = blockIdx.x;
}
