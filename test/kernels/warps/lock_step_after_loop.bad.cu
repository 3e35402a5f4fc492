// Lanes that leave a loop at different times join again after it.
// expect: bug race
// options: --warp-sync 32
// gpuproof: block=32 grid=1
__global__ void fp_lock(int *out) {
  unsigned t = threadIdx.x;
  for (int i = 0;; i++) if (i == t) break;
  out[0] = t; // expect-here
}
