// expect: proved
// gpuproof: block=64 grid=1
// gpuproof: extent counts[bins]
// gpuproof: values 0 <= bin < bins
__global__ void count(const int *bin, int *counts, int bins) {
  atomicAdd(&counts[bin[threadIdx.x]], 1);
}
