// The counter of a nest that may run for any time is forgotten, and its late iterations still count.
// expect: bug bounds
// gpuproof: block=1 grid=1
__global__ void nest(float *out, int n) {
  int held[4] = {}; int count = 0;
  for (int i = 0; i < n; ++i)
    for (int j = 0; j < 2; ++j)
      if (i == 5) held[count += 2] = j; // expect-here
  out[0] = held[1];
}
