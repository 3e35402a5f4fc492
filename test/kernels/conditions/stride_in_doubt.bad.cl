// Neighbours collide however far apart the channels are.
// expect: bug race
// gpuproof: block=64 grid=1,4
kernel void spread(global int *out, int channel_step) {
  const int at = get_group_id(1) * channel_step + get_local_id(0) / 2;
  out[at / 48 * 64 + at % 48] = get_local_id(0); // expect-here
}
