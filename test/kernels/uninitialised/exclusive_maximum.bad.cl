// The scan takes in the value of the eleventh work-item, which has none.
// expect: bug uninitialised
// options: -- -cl-std=CL2.0
// gpuproof: block=64 grid=1
__kernel void exclusive_maximum(__global const int *in, __global int *out) {
  int t = get_local_id(0), own; // expect-here
  if (t < 10) own = in[t];
  int before = work_group_scan_exclusive_max(own);
  if (t <= 11) out[t] = before; // expect-here
}
