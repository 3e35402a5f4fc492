// Rows are addressed by a pitch in bytes, which the caller takes from a tensor's descriptor.
// The kernel is right whenever the pitch holds a row: pitch >= 4 * width.
// expect: conditional
// expect-condition: requires pitch >= 4 * width
// expect-condition: requires pitch % 4 == 0
struct Tensor { void *data; int width, height, pitch; };

__global__ void ramp(char *base, int width, int pitch) {
  float *row = (float *)(base + blockIdx.y * (long long)pitch);
  int half = width / 2, i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= half) return;
  row[i] = i;
  row[half + i] = 2 * i + 1;
}

void fill(const Tensor *t) { ramp<<<dim3((t->width / 2 + 127) / 128, t->height), 128>>>((char *)t->data, t->width, t->pitch); }
