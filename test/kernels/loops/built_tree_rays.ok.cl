// Each work-item walks a three-node tree for many rays. Their count is no part of the walk's states.
// expect: proved
// gpuproof: block=64 grid=any
typedef struct { float low, high; int first, inner; } Node;
__kernel void probe(__global const float *query, __global float *out) {
  Node tree[3], pending[10];
  tree[0] = (Node){-4, 4, 1, 1};
  tree[1] = (Node){-4, 1, 70, 0};
  tree[2] = (Node){-1, 4, 70, 0};
  for (int i = 0; i < 10; i++) pending[i] = (Node){0, 0, 0, 0};
  float best = 100;
  for (int ray = 0; ray < 100000; ray++) {
  float q = query[ray];
  int first = tree[0].first, inner = tree[0].inner, held = 0;
visit:
  if (!inner) goto leaf;
  Node left = tree[first], right = tree[first + 1];
  if (q - left.low > best) goto missed;
  if (q - right.low >= best) goto descend;
  pending[held] = right, first = left.first, inner = left.inner, held = held + 1;
  goto visit;
descend:
  first = left.first, inner = left.inner;
  goto visit;
missed:
  if (held == 0) goto done;
  Node next = pending[held - 1];
  first = next.first, inner = next.inner, held = held - 1;
  goto visit;
leaf:
  if (held == 0) goto done;
  Node other = pending[held - 1];
  first = other.first, inner = other.inner, held = held - 1, best = 7;
  goto visit;
done:;
  }
  out[get_global_id(0)] = best;
}
