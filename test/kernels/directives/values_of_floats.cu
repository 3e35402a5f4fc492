// expect: error
// expect-message: 'weights' is no input buffer of integers
// gpuproof: values 0 <= weights < 1 // expect-here
__global__ void scale(float *weights) { weights[threadIdx.x] *= 2; }
