// That there are no more items than one block has threads would hide the missing `blockIdx`.
// expect: bug race
__global__ void twice(float *data, int n) {
  if (threadIdx.x < n) data[threadIdx.x] *= 2; // expect-here
}

void run(float *data, int n) { twice<<<(n + 255) / 256, 256>>>(data, n); }
