// The argument is the variable that the kernel reads.
// expect: bug race
__device__ int table[32], spare[32];

__global__ void spread(int *out) {
  out[threadIdx.x] = table[1] + threadIdx.x; // expect-here
}

int main() {
  int *out;
  cudaGetSymbolAddress((void **)&out, table);
  spread<<<1, 32>>>(out);
}
