// The correct twin of padding.bad.cu.
// expect: proved
// gpuproof: block=32 grid=1
struct Item {
  char tag;
  double weight;
  short rank;
};
__global__ void padding(Item *out, char *raw) {
  __shared__ Item items[32];
  Item own;
  own.tag = 1;
  own.weight = threadIdx.x;
  own.rank = 2;
  items[threadIdx.x] = own;
  __syncthreads();
  out[threadIdx.x] = items[31 - threadIdx.x];
  reinterpret_cast<Item *>(raw)[threadIdx.x] = own;
}
