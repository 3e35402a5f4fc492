// The host takes the scale from a function that is out of sight.
// expect: unknown
// expect-message: this needs a particular value of 'scale'
__global__ void shrink(float *out, float scale) {
  out[(int)(threadIdx.x * scale)] = threadIdx.x; // expect-here
}
float ratio();
int main() {
  float *out;
  cudaMalloc(&out, 1 << 20);
  shrink<<<1, 64>>>(out, ratio());
}
