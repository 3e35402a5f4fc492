// expect: conditional
// expect-condition: requires blockDim.y <= 3
__constant__ float weights[3][8];

__global__ void weigh(float *out) {
  const size_t row = (size_t)blockIdx.x * blockDim.y + threadIdx.y;
  out[row * blockDim.x + threadIdx.x] = weights[threadIdx.y][threadIdx.x % 8];
}
