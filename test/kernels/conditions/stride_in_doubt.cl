// The race needs channels that are too close, though no condition says how far apart they must be.
// expect: unknown
// expect-message: this goes away once 'channel_step' is large enough
// gpuproof: block=64 grid=1,4
kernel void spread(global int *out, int channel_step) {
  const int at = get_group_id(1) * channel_step + get_local_id(0);
  out[at / 48 * 64 + at % 48] = get_group_id(1); // expect-here
}
