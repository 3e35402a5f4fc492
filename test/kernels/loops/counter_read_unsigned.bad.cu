// A signed counter that the body reads as unsigned still passes from -1 to 0.
// expect: bug race
// gpuproof: block=64 grid=1
// gpuproof: requires n >= 0 && n <= 8
__global__ void guess_halo_barrier(int *out, int n) {
  __shared__ int tile[64];
  unsigned t = threadIdx.x;
  for (int i = threadIdx.x - n; i < 64; i += blockDim.x)
    if ((unsigned)i < 64u) tile[(unsigned)i] = i; // expect-here
  out[t] = tile[(t + 64u - n) % 64u] + (t == 63 ? tile[63] : 0); // expect-here
}
