// The two results differ on some devices, so the threads may not write the same value.
// expect: unknown
// expect-message: a race on 'out': it rests on floating-point arithmetic
// gpuproof: block=64 grid=1
__kernel void fast_length_differs(__global float *out, float x) {
  out[0] = get_local_id(0) == 0 ? fast_length((float2)(x)) : length((float2)(x)); // expect-here
}
