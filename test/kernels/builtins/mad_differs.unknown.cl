// The two results differ on some devices, so the threads may not write the same value.
// expect: unknown
// expect-message: a race on 'out': it rests on floating-point arithmetic
// gpuproof: block=64 grid=1
__kernel void mad_differs(__global float *out, float x) {
  out[0] = get_local_id(0) == 0 ? mad(x, x, 1.0f) : fma(x, x, 1.0f); // expect-here
}
