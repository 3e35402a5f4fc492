// Each thread writes a run of its own.
// The length of a run is rounded down.
// expect: bug coverage
// gpuproof: block=64 grid=4
// gpuproof: requires n >= 0 && n <= 1000000
// gpuproof: extent out[n]
// gpuproof: covers out // expect-here
__global__ void fill(int *out, int n) {
  int run = n / 256, first = (blockIdx.x * blockDim.x + threadIdx.x) * run;
  for (int i = first; i < min(first + run, n); ++i) out[i] = i; // expect-here
}
