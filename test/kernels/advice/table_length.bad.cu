// The runs meet however short they are.
// expect: bug race
// gpuproof: block=1 grid=2
struct Run {
  unsigned length;
};
__global__ void scale(float *rows, const Run *runs) {
  for (unsigned i = 0; i < runs[blockIdx.x].length; ++i)
    rows[i] += 1; // expect-here
}
