// Each arm of the branch asks something else of the stride.
// expect: conditional
// expect-condition: requires turned == 0 || lead >= rows
// expect-condition: requires turned != 0 || lead >= columns
// gpuproof: block=16,16 grid=any,any
__global__ void scale(float *m, int rows, int columns, int lead, bool turned) {
  const int r = blockIdx.x * 16 + threadIdx.x, c = blockIdx.y * 16 + threadIdx.y;
  if (r >= rows || c >= columns) return;
  if (turned) m[c * lead + r] *= 2;
  else m[r * lead + c] *= 2;
}
