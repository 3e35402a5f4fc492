// The arm is written after every block of the cycle, and is still inside the loop.
// expect: bug divergence
// gpuproof: block=64 grid=1
__kernel void arm_else(__global int *out) {
  unsigned t = get_local_id(0);
  int i = 0;
  while (1) { if (i < t) { i++; } else { barrier(CLK_LOCAL_MEM_FENCE); break; } } // expect-here
  out[t] = i;
}
