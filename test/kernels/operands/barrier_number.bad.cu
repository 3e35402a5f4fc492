// Each warp has a barrier of its own, and the last has number 16.
// expect: bug divergence
// expect-message: no barrier with the number 16
// gpuproof: block=128 grid=1
__global__ void own_barrier() { __barrier_sync_count(13 + threadIdx.x / 32, 32); } // expect-here
