// The correct twin of exclusive_maximum.bad.cl.
// expect: proved
// options: -- -cl-std=CL2.0
// gpuproof: block=64 grid=1
__kernel void exclusive_maximum(__global const int *in, __global int *out) {
  int t = get_local_id(0), own;
  if (t < 10) own = in[t];
  int before = work_group_scan_exclusive_max(own);
  if (t <= 10) out[t] = before;
}
