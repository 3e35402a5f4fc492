// The threads past the eighth all write one element.
// expect: bug race
// gpuproof: block=64 grid=1
__global__ void first_eight(cudaSurfaceObject_t line) {
  surf1Dwrite(int(threadIdx.x), line, threadIdx.x < 8 ? 4 * int(threadIdx.x) : 32, cudaBoundaryModeZero); // expect-here
}
