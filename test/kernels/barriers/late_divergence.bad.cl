// Judging uniformity by the first iterations would miss this fault.
// expect: bug divergence
// gpuproof: block=64 grid=1
__kernel void late_divergence(int n) {
  unsigned t = get_local_id(0);
  int x = 0;
  for (int i = 0; i < n; i++) {
    if (x < 64) // expect-here
      barrier(CLK_LOCAL_MEM_FENCE); // expect-here
    x = i == 5 ? t + 1 : x;
  }
}
