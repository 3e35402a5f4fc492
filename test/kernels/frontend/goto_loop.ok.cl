// expect: proved
// gpuproof: block=4 grid=1
kernel void k() {
  int i = 0;
again:
  if (i++ < get_local_id(0))
    goto again;
  barrier(CLK_LOCAL_MEM_FENCE);
}
