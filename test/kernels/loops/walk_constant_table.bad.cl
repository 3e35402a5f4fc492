// A walk of a constant tree, steered by data.
// The stack is one short.
// expect: bug bounds
__constant int left[7] = {1, 3, 5, -1, -1, -1, -1};
// gpuproof: block=32 grid=any
__kernel void walk(__global const float *split, __global int *out) {
  int stack[2], top = 0, leaves = 0;
  stack[top++] = 0;
  while (top > 0) {
    int node = stack[--top];
    if (left[node] < 0) { ++leaves; continue; }
    if (split[node] < get_global_id(0)) stack[top++] = left[node];
    stack[top++] = left[node] + 1; // expect-here
  }
  out[get_global_id(0)] = leaves;
}
