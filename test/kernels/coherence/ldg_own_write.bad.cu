// A read-only load does not see even what its own thread wrote.
// expect: bug race
// expect-message: read-write race
// gpuproof: block=64 grid=any
__global__ void twice(float4 *data, int *out, int n) {
  for (int i = blockIdx.x * 64 + threadIdx.x; i < n; i += gridDim.x * 64) {
    float4 v = __ldg(data + i);
    data[i] = make_float4(v.y, v.x, v.w, v.z); // expect-here
    out[i] = __ldg(data + i).w > 0; // expect-here
  }
}
