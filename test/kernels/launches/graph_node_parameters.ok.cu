// A node of either kind is added by its parameters.
// expect: proved
__global__ void fill(int *out) { out[threadIdx.x] = 1; }
int main() {
  cudaGraph_t graph;
  cudaGraphNode_t first, second;
  cudaGraphCreate(&graph, 0);
  cudaMemAllocNodeParams memory = {};
  memory.bytesize = 64 * sizeof(int);
  cudaGraphAddMemAllocNode(&first, graph, nullptr, 0, &memory);
  void *arguments[] = {&memory.dptr};
  cudaGraphNodeParams node = {cudaGraphNodeTypeKernel};
  node.kernel.func = (void *)fill;
  node.kernel.gridDim = dim3(1);
  node.kernel.blockDim = dim3(64);
  node.kernel.kernelParams = arguments;
  cudaGraphAddNode(&second, graph, &first, nullptr, 1, &node);
}
