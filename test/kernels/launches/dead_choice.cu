// The larger block is chosen only for sizes that are never launched.
// expect: proved
__global__ void stage() {
  __shared__ int tile[256];
  tile[threadIdx.x] = 1;
}

void run(int n) {
  const int threads = n > 100 ? 256 : 512;
  if (n > 200)
    stage<<<1, threads>>>();
}
