// expect: bug bounds
// expect-message: this depends on 'face'
// gpuproof: block=1 grid=1
__global__ void pick(float *out, int face) {
  const float weights[3] = {out[1], out[2], out[3]};
  out[0] = weights[face & 3]; // expect-here
}
