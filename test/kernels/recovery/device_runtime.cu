// A function of the runtime that kernels may call too.
// expect: unknown
// expect-message: 'cudaGetDeviceCount'
__global__ void devices(int *out) { cudaGetDeviceCount(out + threadIdx.x); } // expect-here
