// There are too few keys to fill a bin from empty, so no witness starts a counter near its limit.
// Nothing says that the counters start at 0, so there is no proof either.
// gpuproof: block=256 grid=64
// gpuproof: requires n <= 50000
// expect: unknown
// expect-message: the value that the atomic operation on line 12 returns is not known
const int room = 100000;
__global__ void append(const int *keys, int n, int *count, int *list) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x) {
    int key = keys[i], bin = key & 15;
    if (key == 0) continue;
    int slot = atomicAdd(&count[bin], 1);
    slot = min(slot, room - 1);
    list[bin * room + slot] = i;  // expect-here
  }
}
