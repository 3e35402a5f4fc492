// All warps share one storage.
// expect: bug race
#include <cub/warp/warp_scan.cuh>

// gpuproof: block=64 grid=1
__global__ void running_max(float *data) {
  using Scan = cub::WarpScan<float>;
  __shared__ Scan::TempStorage storage[2];
  float highest;
  Scan(storage[0]).InclusiveScan(data[threadIdx.x], highest, cub::Max());
  data[threadIdx.x] = highest;
}
