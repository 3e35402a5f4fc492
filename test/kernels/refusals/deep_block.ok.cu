// The long side is along x.
// expect: proved
__global__ void clear(float *out) { out[threadIdx.x + threadIdx.z] = 0; }

void run(float *out) { clear<<<1, dim3(128, 1, 1)>>>(out); }
