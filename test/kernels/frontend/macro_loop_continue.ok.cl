// expect: proved
#define SEARCH(t) { while (1) { if (i++ < t) continue; break; } { barrier(CLK_LOCAL_MEM_FENCE); } }
// gpuproof: block=4 grid=1
kernel void k() {
  int i = 0;
  SEARCH(get_local_id(0))
}
