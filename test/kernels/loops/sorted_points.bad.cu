// There may be 28 points.
// expect: bug bounds
// gpuproof: block=32
__global__ void hull(const float *in, float *out) {
  float points[24] = {}, sorted[24] = {};
  int count = 0, least = 0;
  for (int i = 0; i < 4; ++i)
    for (int j = 0; j < 7; ++j)
      if (in[i * 6 + j] > threadIdx.x)
        points[count++] = in[i + j]; // expect-here
  if (count == 0)
    return;
  for (int i = 0; i < count; ++i)
    if ((sorted[i] = points[i]) < points[least]) // expect-here
      least = i;
  for (int i = 0; i < count - 1; ++i)
    for (int j = i + 1; j < count; ++j)
      if (sorted[j] < sorted[i]) {
        float held = sorted[i];
        sorted[i] = sorted[j];
        sorted[j] = held;
      }
  out[blockIdx.x * 32 + threadIdx.x] = sorted[0] - points[least];
}
