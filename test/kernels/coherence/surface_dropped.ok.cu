// Writes outside the surface are dropped, so they do not race.
// expect: proved
// gpuproof: block=64 grid=1
__global__ void first_eight(cudaSurfaceObject_t line) {
  surf1Dwrite(int(threadIdx.x), line, threadIdx.x < 8 ? 4 * int(threadIdx.x) : -4, cudaBoundaryModeZero);
}
