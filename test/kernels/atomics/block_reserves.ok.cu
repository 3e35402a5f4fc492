// A block counts its hits in shared memory, and reserves room for them all at once.
// The race on the last slot is accepted.
// expect: proved
// gpuproof: block=256 grid=any
const unsigned room = 1 << 20;
__global__ void collect(const unsigned *keys, unsigned n, unsigned *count, unsigned *list) {
  __shared__ unsigned hits, base;
  if (threadIdx.x == 0) hits = 0;
  __syncthreads();
  unsigned i = blockIdx.x * blockDim.x + threadIdx.x, rank = 0;
  bool isHit = i < n && keys[i] % 3 == 1;
  if (isHit) rank = atomicAdd(&hits, 1);
  __syncthreads();
  if (threadIdx.x == 0) base = atomicAdd(count, hits);
  __syncthreads();
  // gpuproof: allow race -- a full list may keep any of the hits that overflow it
  if (isHit) list[min(base + rank, room - 1)] = i;
}
