// expect: bug divergence
// Each thread comes to the barrier in another iteration.
// gpuproof: block=4 grid=1
kernel void k() {
  int i = 0;
again:
  if (i == get_local_id(0)) { // expect-here
    barrier(CLK_LOCAL_MEM_FENCE); // expect-here
    return;
  }
  ++i;
  goto again;
}
