// The block is larger than the kernel's bound.
// expect: bug launch
// expect-message: __launch_bounds__ allows 128
__global__ void __launch_bounds__(128) clear(float *out) { out[threadIdx.x] = 0; }

void run(float *out) { clear<<<1, 256>>>(out); } // expect-here
