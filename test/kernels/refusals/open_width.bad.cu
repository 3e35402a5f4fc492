// No width makes a block that the device takes.
// expect: bug launch
__global__ void clear(float *out) { out[threadIdx.y * blockDim.x + threadIdx.x] = 0; }

void run(float *out, int width) { clear<<<1, dim3(width, 2048)>>>(out); } // expect-here
