// expect: bug divergence
// The barrier follows the loop's last back edge, and is still inside it.
#define SEARCH(t) while (1) { if (i++ < t) continue; barrier(CLK_LOCAL_MEM_FENCE); break; }
// gpuproof: block=4 grid=1
kernel void k() {
  int i = 0;
  SEARCH(get_local_id(0)) // expect-here
}
