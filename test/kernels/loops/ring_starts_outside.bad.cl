// The closed form of a ring must not reduce the first value, which lies outside it.
// expect: bug bounds
// gpuproof: block=1 grid=1
__kernel void ring(__global int *out, int n) {
  __local int cell[100];
  uint slot = 100;
  for (int i = 0; i < n; i++) {
    cell[slot] = i; // expect-here
    slot = (slot + 1) % 100;
  }
}
