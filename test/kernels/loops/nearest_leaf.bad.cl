// Walks a tree of depth 2, nearer child first. The stack has room for one node only.
// expect: bug bounds
// gpuproof: block=64 grid=any
typedef struct { float low, high; int first; char inner; } Node;
__kernel void nearest(__global const float *query, __global float *out, __global int *which) {
  Node tree[7], pending[1];
  float distance[4];
  for (int i = 0; i < 7; i++) tree[i] = (Node){i - 4.0f, i + 4.0f, i < 3 ? 2 * i + 1 : 100 + i, i < 3};
  float q = query[get_global_id(0)], best = INFINITY;
  Node node = tree[0];
  int held = 0, found = -1, steps = 0;
  while (steps < 100000) {
    steps++;
    if (!node.inner) {
      float d = fabs(q - node.low);
      if (d < best) best = d, found = node.first;
      if (held == 0) break;
      node = pending[--held];
      while (distance[held] > best && held > 0) node = pending[--held];
      continue;
    }
    Node near = tree[node.first], far = tree[node.first + 1];
    float a = q - near.low, b = q - far.low;
    if (a > b) { Node t = near; near = far; far = t; float f = a; a = b; b = f; }
    if (a > best) {
      if (held == 0) break;
      node = pending[--held];
    } else {
      if (b <= best) distance[held] = b, pending[held++] = far;  // expect-here
      node = near;
    }
  }
  out[get_global_id(0)] = best + steps;
  which[get_global_id(0)] = found;
}
