// No overload takes one argument.
// expect: error
// expect-message: 'atomicAdd'
__global__ void count(int *total) { atomicAdd(total); }
