// The static array counts towards the 48 KiB.
// expect: bug launch
// expect-message: beside 1024 of static
static __global__ void add(float *out) {
  __shared__ float own[256];
  extern __shared__ float pool[];
  own[threadIdx.x] = pool[threadIdx.x] = 1;
  out[threadIdx.x] = own[threadIdx.x] + pool[threadIdx.x];
}

void run(float *out) { add<<<1, 256, 48 * 1024>>>(out); } // expect-here
