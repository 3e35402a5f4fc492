// A generated walk whose loop has two entries.
// expect: proved
// gpuproof: block=32 grid=any
__kernel void walk(__global const int *child, __global const float *key, __global int *out) {
  int stack[8], top = 0, node = 0;
  if (key[get_global_id(0)] < 0) goto pop;
descend:
  if (key[node] > 1.0f) goto pop;
  if (top == 8) goto done;
  stack[top++] = child[2 * node + 1];
  node = child[2 * node];
  if (node > 0) goto descend;
pop:
  if (top == 0) goto done;
take:
  node = stack[--top];
  if (node > 0) goto descend;
  goto pop;
done:
  out[get_global_id(0)] = node;
}
