// The block is as large as the kernel's bound.
// expect: proved
__global__ void __launch_bounds__(128) clear(float *out) { out[threadIdx.x] = 0; }

void run(float *out) { clear<<<1, 128>>>(out); }
