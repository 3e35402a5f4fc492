// expect: bug bounds
// expect-message: this depends on 'first'
__global__ void pick(float *out, int first, int last) {
  const float weights[3] = {out[1], out[2], out[3]};
  out[0] = weights[last & 3] + first; // expect-here
}

void launch(float *out, int first) { pick<<<1, 1>>>(out, first, first + 1); }
