// A caller that is not in sight chooses the size.
// expect: conditional
// expect-condition: requires n <= 1024
__global__ void clear(int n) {
  __shared__ float cells[1024];
  for (int i = threadIdx.x; i < n; i += 256) cells[i] = 0;
}

void run(int n) { clear<<<1, 256>>>(n); }
