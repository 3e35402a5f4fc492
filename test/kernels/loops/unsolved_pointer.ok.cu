// The pointer moves by whole vectors, however many.
// expect: proved
// gpuproof: block=1 grid=1
__global__ void walk(const float *in, float4 *out) {
  for (int i = 0; i < 1000; i++) {
    in += i * i % 7 * 4;
    out[0] = *(const float4 *)in;
  }
}
