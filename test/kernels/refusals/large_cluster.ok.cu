// The large cluster is asked for.
// expect: proved
static __global__ void clear(float *out) {
  out[blockIdx.x * 32 + threadIdx.x] = 0;
}

void run(float *out) {
  cudaFuncSetAttribute(clear, cudaFuncAttributeNonPortableClusterSizeAllowed, 1);
  cudaLaunchAttribute cluster;
  cluster.id = cudaLaunchAttributeClusterDimension;
  cluster.val.clusterDim.x = 16;
  cluster.val.clusterDim.y = cluster.val.clusterDim.z = 1;
  cudaLaunchConfig_t config = {dim3(16), dim3(32), 0, 0, &cluster, 1};
  cudaLaunchKernelEx(&config, clear, out);
}
