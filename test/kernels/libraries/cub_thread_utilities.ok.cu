// Warp scans, shuffles and loads with a cache hint give what CUB gives.
// expect: proved
#include <cub/cub.cuh>

// gpuproof: block=32 grid=1
__global__ void rotate(const int *in, int *out) {
  __shared__ cub::WarpScan<int>::TempStorage storage;
  int inclusive, exclusive;
  cub::WarpScan<int>(storage).Scan(1, inclusive, exclusive, cub::Sum());
  const int next = cub::ShuffleIndex<32>(threadIdx.x, (threadIdx.x + 1) % 32, ~0u);
  cub::ThreadStore<cub::STORE_CG>(out + next, cub::ThreadLoad<cub::LOAD_LDG>(in + next) + inclusive);
}
