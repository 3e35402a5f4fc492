// expect: error
// expect-message: expected 'values low <= buffer < high'
// gpuproof: values 0 <= bin // expect-here
__global__ void clear(int *bin) { bin[threadIdx.x] = 0; }
