// Two tiles in dynamic shared memory take turns, and each body gets a long series.
// expect: proved
__device__ float pull(float4 body, float x) {
  float sum = 0;
  for (int term = 64; term > 0; term--) sum = sum * (body.x - x) + body.w / term;
  return sum;
}

__global__ void attract(const float4 *bodies, float *out, int tiles) {
  extern __shared__ float4 both[];
  float4 *now = both, *later = both + blockDim.x;
  float sum = 0;
  now[threadIdx.x] = bodies[threadIdx.x];
  __syncthreads();
  for (int tile = 1; tile < tiles; tile++) {
    later[threadIdx.x] = bodies[tile * blockDim.x + threadIdx.x];
    for (unsigned j = 0; j < blockDim.x; j++) sum += pull(now[j], threadIdx.x);
    __syncthreads();
    float4 *spent = now;
    now = later;
    later = spent;
  }
  out[blockIdx.x * blockDim.x + threadIdx.x] = sum;
}
