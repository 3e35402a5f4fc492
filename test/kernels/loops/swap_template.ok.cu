// Jacobi sweeps swap two shared arrays through references.
// expect: proved
template <class T> __device__ void exchange(T &a, T &b) { T old = a; a = b; b = old; }
// gpuproof: block=128 grid=any
__global__ void jacobi(float *data, int sweeps) {
  __shared__ float a[128], b[128];
  float *from = a, *to = b;
  int t = threadIdx.x;
  from[t] = data[blockIdx.x * blockDim.x + threadIdx.x];
  for (int s = 0; s < sweeps; ++s) {
    __syncthreads();
    to[t] = from[max(t - 1, 0)] + from[min(t + 1, 127)];
    exchange(from, to);
  }
  data[blockIdx.x * blockDim.x + threadIdx.x] = from[t];
}
