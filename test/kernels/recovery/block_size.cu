// An attribute that changes what a launch means.
// expect: unknown
// expect-message: '__block_size__'
__global__ void __block_size__((256, 1, 1)) fill(int *out) { out[threadIdx.x] = 0; } // expect-here
