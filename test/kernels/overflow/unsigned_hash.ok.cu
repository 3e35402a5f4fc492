// An unsigned hash wraps, and the mask brings it into range.
// expect: proved
// gpuproof: block=256 grid=4096
// gpuproof: extent counts[1024]
__global__ void bin(int *counts) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  atomicAdd(&counts[(i * 73856093u + 19349663u) & 1023], 1);
}
