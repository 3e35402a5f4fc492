// A gap in one kernel does not hide the fault of another.
// expect: bug race
#include <cub/cub.cuh>
__global__ void count(unsigned *out) { cub::BlockHistogram<char, 128, 4, 256>().InitHistogram(out); }

// gpuproof: block=64 grid=1
__global__ void last_wins(int *out) {
  *out = cub::BlockReduce<int, 64>().Sum(1) * 0 + threadIdx.x; // expect-here
}
