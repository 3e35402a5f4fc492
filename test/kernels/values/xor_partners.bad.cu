// Both partners swap their elements.
// expect: bug race
// gpuproof: block=256
__global__ void step(int *keys, unsigned n, unsigned distance) {
  unsigned i = blockIdx.x * blockDim.x + threadIdx.x, partner = i ^ distance;
  if (i < n && partner != i) {
    int mine = keys[i]; // expect-here
    keys[i] = keys[partner];
    keys[partner] = mine; // expect-here
  }
}
