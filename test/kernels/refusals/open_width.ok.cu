// The limit on the width is a need.
// expect: proved
__global__ void clear(float *out) { out[threadIdx.y * blockDim.x + threadIdx.x] = 0; }

void run(float *out, int width) { clear<<<1, dim3(width, 8)>>>(out); }
