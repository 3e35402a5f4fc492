// The host clears the counters, and has more keys than one bin has room for.
// So the witness is a whole run from zero.
// expect: bug race
const int room = 100000;
__global__ void append(const int *keys, int n, int *count, int *list) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) {
    int key = keys[i], bin = key & 15;
    if (key == 0) return;
    int slot = atomicAdd(&count[bin], 1);
    slot = slot < room ? slot : room - 1;
    list[bin * room + slot] = i;  // expect-here
  }
}
int main() {
  const int n = 120000;
  int *keys, *count, *list;
  cudaMalloc(&keys, n * sizeof(int));
  cudaMalloc(&count, 16 * sizeof(int));
  cudaMalloc(&list, 16 * room * sizeof(int));
  cudaMemset(count, 0, 16 * sizeof(int));
  append<<<(n + 255) / 256, 256>>>(keys, n, count, list);
}
