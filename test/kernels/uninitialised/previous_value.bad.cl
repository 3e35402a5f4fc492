// The value of the iteration before is also used in the first.
// expect: bug uninitialised
// gpuproof: block=32 grid=1
__kernel void previous_value(__global const float *in, __global float *out, int n) {
  float previous; // expect-here
  for (int k = 0; k < n; ++k) {
    if (in[k] < previous) out[get_local_id(0)] = k; // expect-here
    previous = in[k];
  }
}
