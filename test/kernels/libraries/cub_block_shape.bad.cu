// BlockStore is declared for 256 x 1 threads, so CUB ranks by threadIdx.x alone. All 8 rows write out[0..63].
// expect: bug race
#include <cub/cub.cuh>
__global__ void store(int *out) {
  using Store = cub::BlockStore<int, 256, 2>;
  __shared__ Store::TempStorage storage;
  int items[2] = {(int)threadIdx.y, 1};
  Store(storage).Store(out, items);  // expect-here
}
int main() {
  int *out;
  cudaMalloc(&out, 512 * sizeof(int));
  store<<<1, dim3(32, 8)>>>(out);
}
