// Walks a small box tree with a private stack. The last node claims children past the array's end.
// expect: bug bounds
typedef struct { float low[3], high[3]; int first_child; bool inner; } Node;

float entry_distance(const float origin[3], const float direction[3], Node node) {
  float enter = 0.0f, leave = MAXFLOAT;
  for (int axis = 0; axis < 3; ++axis) {
    float a = (node.low[axis] - origin[axis]) / direction[axis];
    float b = (node.high[axis] - origin[axis]) / direction[axis];
    enter = fmax(enter, fmin(a, b));
    leave = fmin(leave, fmax(a, b));
  }
  return enter <= leave ? enter : MAXFLOAT;
}

// gpuproof: block=128 grid=1
// gpuproof: extent shadowed[81]
__kernel void cast_rays(__global int *shadowed) {
  int ray = get_global_id(0);
  if (ray >= 81) return;
  float origin[3] = {0.0f, 0.0f, 0.0f};
  float direction[3] = {ray % 9 - 4.5f, ray / 9 - 4.5f, 8.0f};
  Node tree[3] = {{{-3, -3, 4}, {3, 3, 7}, 1, true},
                  {{-3, -3, 4}, {1, 1, 5}, 77, false},
                  {{-1, -1, 6}, {3, 3, 7}, 3, true}};
  Node pending[4], node = tree[0];
  uint depth = 0;
  int hits = 0;
  for (;;) {
    if (node.inner) {
      Node near = tree[node.first_child];  // expect-here
      Node far = tree[node.first_child + 1];
      if (entry_distance(origin, direction, near) < MAXFLOAT) {
        if (entry_distance(origin, direction, far) < MAXFLOAT) pending[depth++] = far;
        node = near;
        continue;
      }
    } else {
      ++hits;
    }
    if (depth == 0) break;
    node = pending[--depth];
  }
  shadowed[ray] = hits > 0;
}
