// The state of an mbarrier replaces what its bytes held, so the index is not known to be 0.
// expect: unknown
// expect-message: the values that the kernel stores in 'word' are not followed
// gpuproof: block=1 grid=1
__global__ void peek(int *out) {
  __shared__ unsigned long long word;
  __shared__ int table[1];
  word = 0;
  asm volatile("mbarrier.init.shared.b64 [%0], 1;" ::"r"((unsigned)__cvta_generic_to_shared(&word)) : "memory");
  *out = table[word]; // expect-here
}
