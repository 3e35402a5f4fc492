// What does not fit the list is dropped. Each block has a row of a sparse graph.
// expect: proved
// gpuproof: block=128 grid=any
// gpuproof: requires room >= 50000 && room <= 60000
__global__ void expand(const int *starts, const int *next, const int *seen, unsigned *count, int *list, unsigned room) {
  for (int e = starts[blockIdx.x] + threadIdx.x; e < starts[blockIdx.x + 1]; e += blockDim.x) {
    int v = next[e];
    if (seen[v] > 3) continue;
    unsigned slot = atomicInc(count, 0xffffffff);
    if (slot < room) list[slot] = v;
  }
}
