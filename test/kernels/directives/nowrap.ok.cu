// expect: proved
// gpuproof: block=64 grid=any
// gpuproof: requires pitch >= 64
// gpuproof: nowrap out
__global__ void fill(int *out, unsigned pitch) { out[blockIdx.x * pitch + threadIdx.x] = blockIdx.x; }
