// Only a run that is longer than its row meets the next.
// expect: unknown
// expect-message: this needs an element of 'runs' that is out of range
// gpuproof: block=1 grid=2
struct Run {
  unsigned length;
};
__global__ void scale(float *rows, const Run *runs) {
  for (unsigned i = 0; i < runs[blockIdx.x].length; ++i)
    rows[blockIdx.x * 16 + i] += 1; // expect-here
}
