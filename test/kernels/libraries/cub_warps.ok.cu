// Each warp has storage of its own.
// expect: proved
#include <cub/warp/warp_load.cuh>

// gpuproof: block=64 grid=1
__global__ void pair_sums(const float *in, float *out) {
  using Load = cub::WarpLoad<float, 2, cub::WARP_LOAD_TRANSPOSE>;
  __shared__ Load::TempStorage storage[2];
  float items[2];
  Load(storage[threadIdx.x / 32]).Load(in + threadIdx.x / 32 * 64, items);
  out[threadIdx.x] = items[0] + items[1];
}
