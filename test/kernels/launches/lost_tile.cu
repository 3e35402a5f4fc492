// Only a small count leaves shared memory unwritten, and the count is lost.
// expect: unknown
// expect-message: is read before anything writes it
__global__ void mirror(float *x, int n) {
  __shared__ float tile[256];
  if (threadIdx.x < n * n - n % 2 * 3000)
    tile[threadIdx.x] = x[threadIdx.x];
  __syncthreads();
  x[threadIdx.x] = tile[255 - threadIdx.x]; // expect-here
}

int count();

void run(float *x) { mirror<<<1, 256>>>(x, count()); }
