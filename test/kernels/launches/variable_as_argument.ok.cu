// The argument is another variable than the kernel reads.
// expect: proved
__device__ int table[32], spare[32];

__global__ void spread(int *out) {
  out[threadIdx.x] = table[1] + threadIdx.x;
}

int main() {
  int *out;
  cudaGetSymbolAddress((void **)&out, spare);
  spread<<<1, 32>>>(out);
}
