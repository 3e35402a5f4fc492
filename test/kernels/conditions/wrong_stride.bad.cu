// C is M x N but is indexed with K, a size that the kernel also uses as a loop bound.
// expect: conditional
// expect-condition: requires K >= N
__global__ void gemm(const float *A, const float *B, float *C, int M, int N, int K) {
  int column = blockIdx.x * 16 + threadIdx.x, row = blockIdx.y * 16 + threadIdx.y;
  if (row >= M || column >= N) return;
  float sum = 0;
  for (int k = 0; k < K; ++k) sum += A[row * K + k] * B[k * N + column];
  C[row * K + column] = sum;
}
void run(const float *A, const float *B, float *C, int M, int N, int K) {
  gemm<<<dim3((N + 15) / 16, (M + 15) / 16), dim3(16, 16)>>>(A, B, C, M, N, K);
}
