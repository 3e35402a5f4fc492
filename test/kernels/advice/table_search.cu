// A merge by binary search collides only if its input is out of order.
// expect: unknown
// expect-message: which the kernel searches, to be out of order
// gpuproof: block=8 grid=1
template <bool PassesTies> __device__ int rankIn(const float *keys, float key) {
  int low = 0, high = 4;
  while (low < high) {
    int middle = (low + high) / 2;
    if (PassesTies ? keys[middle] <= key : keys[middle] < key)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}
__global__ void merge(int *order, const float *a, const float *b) {
  int i = threadIdx.x % 4;
  int rank = threadIdx.x < 4 ? rankIn<false>(b, a[i]) : rankIn<true>(a, b[i]);
  order[i + rank] = threadIdx.x; // expect-here
}
