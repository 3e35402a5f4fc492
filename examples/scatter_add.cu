// Races unless the indices differ, which only the caller knows.
// gpuproof: block=128 grid=any
__global__ void scatter_add(const int *index, const float *in, float *out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[index[i]] += in[i];
}
