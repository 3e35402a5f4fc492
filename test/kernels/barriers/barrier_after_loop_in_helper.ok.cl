// What follows a call is not part of the arm that returns from its loop.
// expect: proved
void sync(void) { barrier(CLK_LOCAL_MEM_FENCE); }
int find(int t) { for (int i = 0;; i++) if (i == t) {  return i; } }
// gpuproof: block=64 grid=1
__kernel void k(__global int *out) { int t = get_local_id(0); int i = find(t); sync(); out[i] = 1; }
