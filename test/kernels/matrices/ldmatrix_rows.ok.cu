// Only the first 16 lanes name rows of two matrices.
// expect: proved
// gpuproof: block=32 grid=1
__global__ void product(float *out) {
  __shared__ uint4 rows[16];
  if (threadIdx.x < 16)
    rows[threadIdx.x] = {};
  __syncwarp();
  unsigned a[4] = {};
  float d[4] = {};
  asm volatile("ldmatrix.sync.aligned.m8n8.x2.shared.b16 {%0, %1}, [%4];"
               : "+r"(a[0]), "+r"(a[1]), "+r"(a[2]), "+r"(a[3])
               : "r"(unsigned(__cvta_generic_to_shared(rows + threadIdx.x))));
  asm("mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, {%4,%5}, {%6}, {%0,%1,%2,%3};"
      : "+f"(d[0]), "+f"(d[1]), "+f"(d[2]), "+f"(d[3])
      : "r"(a[0]), "r"(a[1]), "r"(a[2]));
  out[threadIdx.x] = d[0];
}
