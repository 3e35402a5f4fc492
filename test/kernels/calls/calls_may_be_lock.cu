// The calls around the access may take and release a lock.
// expect: unknown
// expect-message: a call to 'lock'
// expect-message: a call to 'unlock'
// gpuproof: block=64 grid=2
__device__ void lock(int *), unlock(int *);
__global__ void count(int *total, int *mutex) {
  lock(mutex); // expect-here
  *total += 1;
  unlock(mutex); // expect-here
}
