// Addresses in an array are swizzled below the alignment of their tile.
// expect: proved
// gpuproof: block=32 grid=1
__global__ void scatter() {
  __shared__ __align__(128) int tile[64];
  unsigned slots[2];
  for (int i = 0; i < 2; ++i)
    slots[i] = __cvta_generic_to_shared(tile + 2 * threadIdx.x);
  for (int i = 0; i < 2; ++i)
    asm volatile("st.shared.u32 [%0], %1;" ::"r"(slots[i]), "r"(threadIdx.x));
  const unsigned mine = __cvta_generic_to_shared(tile + 2 * threadIdx.x);
  asm volatile("st.shared.u32 [%0], %1;" ::"r"(mine ^ 4), "r"(threadIdx.x));
}
