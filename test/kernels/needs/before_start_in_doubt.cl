// How far back the walk goes has no closed form, and the caller may well allow for it.
// expect: unknown
// expect-message: is out of bounds
// gpuproof: block=1 grid=1
kernel void walk(global float *out, global const float *end, int n) {
  float sum = 0;
  for (int step = 1, at = 0; step < n; step = step * step + 1) {
    at -= step;
    sum += end[at]; // expect-here
  }
  *out = sum;
}
