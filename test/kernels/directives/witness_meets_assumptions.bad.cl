// The witness has to meet assumptions that have nothing to do with the race.
// expect: bug race
// gpuproof: block=64 grid=1
// gpuproof: requires scale == 0.375f
__kernel void stamp(__global int *out, __constant int *setup, float scale) {
  out[0] = get_local_id(0); // expect-here
  // gpuproof: assume setup[3] == 104
}
