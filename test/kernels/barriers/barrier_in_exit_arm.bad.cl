// The arm is on no cycle, yet each thread comes to its barrier in another iteration.
// expect: bug divergence
// gpuproof: block=64 grid=1
__kernel void break_arm_barrier() {
  unsigned t = get_local_id(0);
  for (int i = 0;; i++)
    if (i == t) { barrier(CLK_LOCAL_MEM_FENCE); break; } // expect-here
}
