// The correct twin of returned_writer.bad.cu.
// expect: proved
// gpuproof: block=64 grid=1
__global__ void returned_writer(int *out) {
  __shared__ int tile[64];
  int t = threadIdx.x;
  tile[t] = t;
  if (t >= 32) return;
  __syncthreads();
  out[t] = tile[31 - t];
}
