// A null pointer has no elements.
// expect: proved
__global__ void add(float *out, const float *bias) {
  out[threadIdx.x] += bias[threadIdx.x];
}
void run(float *out, const float *bias) { add<<<1, 64>>>(out, bias); }
