// A lane passes a barrier after its last read.
// expect: proved
// gpuproof: block=32 grid=1
__global__ void swap(const int *in, int *out, int n) {
  __shared__ int s[32];
  s[threadIdx.x] = 0;
  __syncwarp();
  for (int i = threadIdx.x; i < n; i += 32) {
    s[threadIdx.x] = in[i];
    __syncwarp();
    out[i] = s[threadIdx.x ^ 1];
    __syncwarp();
  }
}
