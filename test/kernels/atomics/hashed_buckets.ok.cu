// A long hash chooses the row, and the block the column.
// What does not fit a bucket is dropped.
// expect: proved
const unsigned room = 136192, edges = 1 << 29;

__device__ unsigned long long hash(unsigned long long a, unsigned long long b) {
#define ROUND a += b, b = (b << 13 | b >> 51) ^ a, a = a << 32 | a >> 32;
  ROUND ROUND ROUND ROUND ROUND ROUND ROUND ROUND ROUND ROUND ROUND ROUND
  return a ^ b;
}

__global__ void seed(unsigned long long key, unsigned *filled, unsigned *buckets) {
  const unsigned loops = edges / (gridDim.x * blockDim.x);
  const unsigned first = (blockIdx.x * blockDim.x + threadIdx.x) * loops;
  for (unsigned i = 0; i < loops; i++) {
    const unsigned long long edge = hash(key, first + i);
    const unsigned bucket = (edge >> 58) * 64 + blockIdx.x % 64;
    const unsigned slot = atomicAdd(&filled[bucket], 1);
    if (slot < room) buckets[(size_t)bucket * room + slot] = edge;
  }
}
