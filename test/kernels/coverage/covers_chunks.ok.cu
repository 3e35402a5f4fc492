// Each thread writes a run of its own.
// expect: proved
// gpuproof: block=64 grid=4
// gpuproof: requires n >= 0 && n <= 1000000
// gpuproof: extent out[n]
// gpuproof: covers out
__global__ void fill(int *out, int n) {
  int run = (n + 255) / 256, first = (blockIdx.x * blockDim.x + threadIdx.x) * run;
  for (int i = first; i < min(first + run, n); ++i) out[i] = i;
}
