// The correct twin of private_array.bad.cl.
// expect: proved
// gpuproof: block=64 grid=any
__kernel void private_array(__global const float *in, __global float *out) {
  int i = get_global_id(0);
  float y[16];
  for (int j = 0; j < 8; j += 2) {
    y[j] = in[i + j];
    y[j + 8] = in[i + j + 16];
    y[j + 1] = in[i + j + 1];
    y[j + 9] = in[i + j + 17];
  }
  float sum = 0;
  for (int j = 0; j < 16; ++j) sum += y[j];
  out[i] = sum;
}
