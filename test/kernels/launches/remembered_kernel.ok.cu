// The kernel's address goes into a map that only remembers its attributes.
// expect: proved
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
  return known[kernel];
}
void run(float *out) {
  if (is_recent((const void *)fill))
    fill<<<1, 64>>>(out);
}
