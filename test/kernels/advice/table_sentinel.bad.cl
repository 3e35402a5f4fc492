// The loop allows for empty bins, and tests its bound too late.
// expect: bug bounds
// gpuproof: block=64 grid=1
kernel void first_bin(global int *out, global const int *counts) {
  local int bins[64];
  bins[get_local_id(0)] = counts[get_local_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  int i = 0;
  while (!bins[i] && i < 64) // expect-here
    ++i;
  out[get_local_id(0)] = i;
}
