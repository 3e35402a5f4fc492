// The correct twin of late_divergence.bad.cl.
// expect: proved
// gpuproof: block=64 grid=1
__kernel void late_divergence(int n) {
  unsigned t = get_local_id(0);
  int x = 0;
  for (int i = 0; i < n; i++) {
    if (x < 64)
      barrier(CLK_LOCAL_MEM_FENCE);
    x = i == 5 ? n : x;
  }
}
