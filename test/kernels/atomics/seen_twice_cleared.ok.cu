// Appends the items whose keys occur twice to bins, and clamps the slot.
// The host clears the counters, and all its lists together do not fill a bin.
// expect: proved
const unsigned room = 45056, listed = 4096, words = 4096;
__global__ void keep_pairs(const uint2 *items, const unsigned *length, uint2 *bins, unsigned *filled) {
  __shared__ unsigned seen[2 * words];
  for (int w = threadIdx.x; w < 2 * words; w += blockDim.x) seen[w] = 0;
  __syncthreads();
  const uint2 *mine = items + blockIdx.x * listed;
  unsigned n = min(length[blockIdx.x], listed);
  for (unsigned i = threadIdx.x; i < n; i += blockDim.x) {
    unsigned key = mine[i].x % (32 * words), bit = 1u << key % 32;
    if (atomicOr(&seen[key / 32], bit) & bit) atomicOr(&seen[words + key / 32], bit);
  }
  __syncthreads();
  for (unsigned i = threadIdx.x; i < n; i += blockDim.x) {
    uint2 item = mine[i];
    unsigned key = item.x % (32 * words), bin = item.y % 4;
    if (!(seen[words + key / 32] >> key % 32 & 1)) continue;
    unsigned slot = atomicAdd(&filled[bin], 1);
    bins[bin * room + min(slot, room - 1)] = item;
  }
}

int main() {
  uint2 *items, *bins;
  unsigned *length, *filled;
  cudaMalloc(&items, sizeof(uint2) * listed * 8);
  cudaMalloc(&bins, sizeof(uint2) * room * 4);
  cudaMalloc(&length, sizeof(unsigned) * 8);
  cudaMalloc(&filled, sizeof(unsigned) * 4);
  cudaMemset(filled, 0, sizeof(unsigned) * 4);
  keep_pairs<<<8, 128>>>(items, length, bins, filled);
}
