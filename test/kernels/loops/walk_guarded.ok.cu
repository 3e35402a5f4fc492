// A walk of a loaded tree pushes two children when there is room.
// expect: proved
struct Node { float low, high; int left, right; };
// gpuproof: block=32 grid=any
__global__ void walk(const Node *nodes, const float *query, int *out) {
  int stack[16], top = 1, hits = 0;
  stack[0] = 0;
  float q = query[blockIdx.x * blockDim.x + threadIdx.x];
  while (top) {
    Node node = nodes[stack[--top]];
    if (q < node.low || q > node.high) continue;
    if (node.left < 0) ++hits;
    else if (top + 2 <= 16) {
      stack[top++] = node.left;
      stack[top++] = node.right;
    }
  }
  out[blockIdx.x * blockDim.x + threadIdx.x] = hits;
}
