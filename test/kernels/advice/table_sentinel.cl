// A histogram of an image has a bin that is not empty.
// expect: unknown
// expect-message: 'counts' to lack the element that ends the search
// gpuproof: block=64 grid=1
kernel void first_bin(global int *out, global const int *counts) {
  local int bins[64];
  bins[get_local_id(0)] = counts[get_local_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  int i = 0;
  while (!bins[i]) // expect-here
    ++i;
  out[get_local_id(0)] = i;
}
