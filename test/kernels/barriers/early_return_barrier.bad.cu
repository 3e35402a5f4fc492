// Field strength at n probes, summed over sources that are staged in shared memory.
// In a partly filled last block the spare threads leave, and their part of the batch is not staged.
// expect: bug uninitialised
constexpr int THREADS = 128;

// gpuproof: block=128 grid=any
// gpuproof: requires n > 0 && n <= 1 << 24 && sources >= 0 && sources <= 1 << 24
// gpuproof: requires gridDim.x == (n + THREADS - 1) / THREADS
// gpuproof: extent probe[n]
// gpuproof: extent source[sources]
// gpuproof: extent field[n]
__global__ void field_strength(const float2 *probe, const float2 *source, float *field, int n,
                               int sources) {
  __shared__ float2 batch[THREADS];
  const int t = threadIdx.x;
  const int i = blockIdx.x * THREADS + t;
  if (i >= n)
    return;
  const float2 here = probe[i];
  float sum = 0.0f;
  for (int first = 0; first < sources; first += THREADS) {
    const int count = min(THREADS, sources - first);
    if (t < count)
      batch[t] = source[first + t];
    __syncthreads();
    for (int j = 0; j < count; ++j) {
      const float dx = batch[j].x - here.x, dy = batch[j].y - here.y;  // expect-here
      sum += rsqrtf(dx * dx + dy * dy + 1e-6f);
    }
    __syncthreads();
  }
  field[i] = sum;  // expect-here
}
