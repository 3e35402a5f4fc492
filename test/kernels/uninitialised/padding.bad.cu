// A field is left out, where only padding may be.
// expect: bug uninitialised
// gpuproof: block=32 grid=1
struct Item {
  char tag;
  double weight;
  short rank;
};
__global__ void padding(Item *out, char *raw) {
  __shared__ Item items[32];
  Item own; // expect-here
  own.tag = 1;
  own.weight = threadIdx.x;
  items[threadIdx.x] = own;
  __syncthreads();
  out[threadIdx.x] = items[31 - threadIdx.x]; // expect-here
}
