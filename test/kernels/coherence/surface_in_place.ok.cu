// Each element is read before it is written.
// expect: proved
// gpuproof: block=64 grid=any
__global__ void invert(cudaSurfaceObject_t picture) {
  const int value = surf2Dread<int>(picture, 4 * threadIdx.x, blockIdx.x);
  surf2Dwrite(~value, picture, 4 * threadIdx.x, blockIdx.x);
}
