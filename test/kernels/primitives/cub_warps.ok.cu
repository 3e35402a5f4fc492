// Each warp has storage of its own.
// expect: proved
#include <cub/warp/warp_scan.cuh>

// gpuproof: block=64 grid=1
__global__ void running_max(float *data) {
  using Scan = cub::WarpScan<float>;
  __shared__ Scan::TempStorage storage[2];
  float highest;
  Scan(storage[threadIdx.x / 32]).InclusiveScan(data[threadIdx.x], highest, cub::Max());
  data[threadIdx.x] = highest;
}
