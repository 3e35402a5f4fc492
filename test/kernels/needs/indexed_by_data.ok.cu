// What data makes of an index is the caller's matter, and the report says so.
// expect: proved
// expect-need: 'table' holds all that is indexed: its bounds were not checked
// expect-need: 'row' has at least 64 elements
// gpuproof: block=64 grid=1
__global__ void gather(float *out, const float *table, const int *row) {
  out[threadIdx.x] = table[row[threadIdx.x] - 1];
}
