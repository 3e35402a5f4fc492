// The program takes any size from its command line, so none may be ruled out.
// expect: bug bounds
#include <cstdlib>

__global__ void clear(int n) {
  __shared__ float cells[1024];
  for (int i = threadIdx.x; i < n; i += 256) cells[i] = 0; // expect-here
}

int main(int, char **argv) { clear<<<1, 256>>>(atoi(argv[1])); }
