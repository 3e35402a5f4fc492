// The numbers of the barriers end at 15.
// expect: proved
// gpuproof: block=128 grid=1
__global__ void own_barrier() { __barrier_sync_count(12 + threadIdx.x / 32, 32); }
