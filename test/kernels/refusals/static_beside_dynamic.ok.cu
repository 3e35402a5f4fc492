// The two arrays have 48 KiB together.
// expect: proved
static __global__ void add(float *out) {
  __shared__ float own[256];
  extern __shared__ float pool[];
  own[threadIdx.x] = pool[threadIdx.x] = 1;
  out[threadIdx.x] = own[threadIdx.x] + pool[threadIdx.x];
}

void run(float *out) { add<<<1, 256, 47 * 1024>>>(out); }
