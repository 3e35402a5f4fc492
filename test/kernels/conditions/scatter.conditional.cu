// Each token goes to the slot that a table names, and padding has the slot -1. Right if the other slots differ.
// expect: conditional
// expect-condition: distinct slots >= 0
__global__ void store(const float *tokens, const long *slots, float *cache) {
  long slot = slots[blockIdx.x];
  if (slot < 0) return;
  cache[slot * 128 + threadIdx.x] = tokens[(long)blockIdx.x * 128 + threadIdx.x];
}
void run(const float *tokens, const long *slots, float *cache, int count) { store<<<count, 128>>>(tokens, slots, cache); }
