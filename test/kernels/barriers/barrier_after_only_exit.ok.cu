// What follows a loop is not part of the arm that breaks out of it.
// expect: proved
// gpuproof: block=64 grid=1
__global__ void fa_while(int *out, const int *in) {
  unsigned t = threadIdx.x;
  int i = 0;
  while (true) { if (in[i] > (int)t) break; i++; }
   __syncthreads(); out[t] = i;
}
