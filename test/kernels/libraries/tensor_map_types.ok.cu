// A kernel takes a tensor map, which the host makes through the driver.
// expect: proved
#include <cudaTypedefs.h>
__global__ void fill(const __grid_constant__ CUtensorMap map, float *out) { out[threadIdx.x] = sizeof map; }
void run(float *out) {
  PFN_cuTensorMapEncodeTiled_v12000 encode;
  cudaGetDriverEntryPoint("cuTensorMapEncodeTiled", (void **)&encode, cudaEnableDefault);
  CUtensorMap map;
  cuuint64_t size = 64;
  cuuint32_t box = 64, step = 1;
  encode(&map, CU_TENSOR_MAP_DATA_TYPE_FLOAT32, 1, out, &size, nullptr, &box, &step, CU_TENSOR_MAP_INTERLEAVE_NONE,
         CU_TENSOR_MAP_SWIZZLE_NONE, CU_TENSOR_MAP_L2_PROMOTION_NONE, CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE);
  fill<<<1, 64>>>(map, out);
}
