// A product that the host computes only for small sizes says nothing of the large ones.
// expect: bug bounds
__global__ void mark(int n, int bytes) {
  __shared__ int seen[4];
  seen[n > 100000 ? 4 : 0] = bytes; // expect-here
}

void run(int n) { mark<<<1, 1>>>(n, n < 1000 ? n * 100000 : 0); }
