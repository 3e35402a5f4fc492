// Each thread has a plane of its own, and leaves it only by a row that does not exist.
// expect: unknown
// expect-message: this needs an element of 'rows' that is out of range
// gpuproof: block=32 grid=1
__global__ void rotate(float *out, const int *rows) {
  for (int k = 0; k < 8; k++)
    out[threadIdx.x * (1LL << 31) + rows[k]] = threadIdx.x; // expect-here
}
