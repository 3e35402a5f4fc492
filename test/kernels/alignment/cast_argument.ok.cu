// A pointer to floats is read as one to vectors, so the caller must align it.
// expect: proved
// expect-need: 'in' is aligned to 16 bytes
// gpuproof: block=64 grid=1
__global__ void copy(float4 *out, const float *in) {
  out[threadIdx.x] = ((const float4 *)in)[threadIdx.x];
}
