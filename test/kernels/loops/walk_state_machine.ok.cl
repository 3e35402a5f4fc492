// A walk as a state machine: the test and the push are in different iterations.
// expect: proved
// gpuproof: block=32 grid=any
__kernel void walk(__global const int *child, __global int *out) {
  int stack[4], top = 0, node = 0, state = 0;
  while (state != 3) {
    switch (state) {
    case 0: state = child[node] > 0 && top < 4 ? 1 : top > 0 ? 2 : 3; break;
    case 1: stack[top++] = node + 1; node = child[node]; state = 0; break;
    case 2: node = stack[--top]; state = 0; break;
    }
  }
  out[get_global_id(0)] = node;
}
