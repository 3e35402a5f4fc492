// What the map holds goes to a function out of sight, which may launch it with any block.
// expect: conditional
// expect-condition: requires blockDim.x <= 64
#include <map>
__global__ void fill(float *out) {
  __shared__ float tile[64];
  tile[threadIdx.x] = out[threadIdx.x];
  out[threadIdx.x] = tile[threadIdx.x] + 1;
}
void elsewhere(const void *);
static bool is_recent(const void *kernel) {
  static std::map<const void *, bool> known;
  if (known.find(kernel) == known.end()) {
    cudaFuncAttributes attributes;
    cudaFuncGetAttributes(&attributes, kernel);
    known.emplace(kernel, attributes.ptxVersion >= 90);
  }
  elsewhere(known.begin()->first);
  return known[kernel];
}
void run(float *out) {
  if (is_recent((const void *)fill))
    fill<<<1, 64>>>(out);
}
