// A kernel that reads no index is meant for one thread.
// expect: conditional
// expect-condition: block=1 grid=1
__global__ void advance(int *step) { *step += 1; }
