// The pointer moves by floats, and is read as a vector.
// expect: bug alignment
// gpuproof: block=1 grid=1
__global__ void walk(const float *in, float4 *out) {
  for (int i = 0; i < 1000; i++) {
    in += i * i % 7;
    out[0] = *(const float4 *)in; // expect-here
  }
}
