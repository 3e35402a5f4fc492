// A loop with labels spins until a bulk copy has landed.
// expect: proved
// gpuproof: block=32 grid=1
__global__ void fetch(const int *in, int *out) {
  __shared__ __align__(16) int tile[32];
  __shared__ unsigned long long landed;
  const unsigned bar = __cvta_generic_to_shared(&landed), to = __cvta_generic_to_shared(tile);
  if (threadIdx.x == 0)
    asm volatile("mbarrier.init.shared::cta.b64 [%0], 1; fence.proxy.async;" ::"r"(bar));
  __syncthreads();
  if (threadIdx.x == 0)
    asm volatile("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], 128;\n"
                 "cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes"
                 " [%1], [%2], 128, [%0];" ::"r"(bar), "r"(to), "l"(in));
  asm volatile("{ .reg .pred p;\n"
               "AGAIN%=: mbarrier.try_wait.parity.shared::cta.b64 p, [%0], %1;\n"
               "@p bra DONE%=; bra AGAIN%=; DONE%=: }" ::"r"(bar), "r"(0));
  out[threadIdx.x] = tile[threadIdx.x];
}
