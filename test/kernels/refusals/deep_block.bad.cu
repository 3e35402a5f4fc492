// Along z a block has a limit of its own.
// expect: bug launch
// expect-message: 128 threads along z, where the limit is 64
__global__ void clear(float *out) { out[threadIdx.x + threadIdx.z] = 0; }

void run(float *out) { clear<<<1, dim3(1, 1, 128)>>>(out); } // expect-here
