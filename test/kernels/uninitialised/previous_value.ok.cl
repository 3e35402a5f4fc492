// The correct twin of previous_value.bad.cl.
// expect: proved
// gpuproof: block=32 grid=1
__kernel void previous_value(__global const float *in, __global float *out, int n) {
  float previous;
  for (int k = 0; k < n; ++k) {
    if (k > 0 && in[k] < previous) out[get_local_id(0)] = k;
    previous = in[k];
  }
}
