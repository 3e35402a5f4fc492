// Two launches of one kernel. The second has more threads than the tile has elements.
__global__ void reverse(float *data) {
  __shared__ float tile[256];
  float *mine = data + blockIdx.x * blockDim.x;
  tile[threadIdx.x] = mine[threadIdx.x];
  __syncthreads();
  mine[threadIdx.x] = tile[threadIdx.x ^ 1];
}

void run(int n) {
  assert(n % 512 == 0);
  float *data;
  cudaMalloc(&data, n * sizeof(float));
  reverse<<<n / 256, 256>>>(data);
  reverse<<<n / 512, 512>>>(data);
}
