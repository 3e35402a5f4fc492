// No proxy fence lies between the reads and the next bulk copy.
// expect: bug race
constexpr int STAGES = 3;
__device__ unsigned at(const void *p) { return __cvta_generic_to_shared(p); }
__device__ void start(unsigned long long *b, int count) {
  asm volatile("mbarrier.init.shared.b64 [%0], %1;" ::"r"(at(b)), "r"(count));
}
__device__ void arrive(unsigned long long *b) {
  asm volatile("mbarrier.arrive.shared.b64 _, [%0];" ::"r"(at(b)) : "memory");
}
__device__ void expect(unsigned long long *b, int bytes) {
  asm volatile("mbarrier.arrive.expect_tx.shared.b64 _, [%0], %1;" ::"r"(at(b)), "r"(bytes));
}
__device__ void await(unsigned long long *b, int parity) {
  asm volatile("{ .reg .pred p; AGAIN: mbarrier.try_wait.parity.shared.b64 p, [%0], %1;"
               "@!p bra AGAIN; }" ::"r"(at(b)), "r"(parity) : "memory");
}

// gpuproof: block=160 grid=any
// gpuproof: requires pages >= 0 && pages <= 4096
__global__ void stream(const int *in, int *out, int pages) {
  __shared__ alignas(16) int page[STAGES][128];
  __shared__ unsigned long long full[STAGES], empty[STAGES];
  const int t = threadIdx.x;
  if (t == 0)
    for (int s = 0; s < STAGES; ++s) {
      start(&full[s], 1);
      start(&empty[s], 128);
    }
  __syncthreads();
  if (t == 128) {
    for (int p = 0; p < pages; ++p) {
      const int s = p % STAGES;
      await(&empty[s], (p / STAGES & 1) ^ 1);
      expect(&full[s], 512);
      asm volatile("cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes " // expect-here
                   "[%0], [%1], 512, [%2];" ::"r"(at(page[s])), "l"(in + p * 128), "r"(at(&full[s])));
    }
  } else if (t < 128) {
    int total = 0;
    for (int p = 0, s = 0, parity = 0; p < pages; ++p) {
      await(&full[s], parity);
      total += page[s][127 - t]; // expect-here
      arrive(&empty[s]);
      if (++s == STAGES) {
        s = 0;
        parity ^= 1;
      }
    }
    out[blockIdx.x * 128ll + t] = total;
  }
}
