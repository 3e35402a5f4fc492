// The blocks count at the scope of a block.
// expect: bug race
struct __align__(16) Pair {
  long first, second;
};

// gpuproof: block=32 grid=2
__global__ void count(unsigned *total, float *sum, Pair *last) {
  __nv_atomic_add(total, 1, __NV_ATOMIC_RELAXED, __NV_THREAD_SCOPE_BLOCK); // expect-here
  unsigned seen = __nv_atomic_load_n(total + 1, __NV_ATOMIC_ACQUIRE);
  __nv_atomic_compare_exchange_n(total + 1, &seen, 1, false, __NV_ATOMIC_RELAXED, __NV_ATOMIC_RELAXED);
  __nv_atomic_fetch_sub(sum, 1, __NV_ATOMIC_RELAXED);
  atomicCAS(last, atomicExch(last, Pair{1, 2}), Pair{3, 4});
}
