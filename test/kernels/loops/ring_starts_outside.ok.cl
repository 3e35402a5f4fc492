// The first value lies inside the ring.
// expect: proved
// gpuproof: block=1 grid=1
__kernel void ring(__global int *out, int n) {
  __local int cell[100];
  uint slot = 99;
  for (int i = 0; i < n; i++) {
    cell[slot] = i;
    slot = (slot + 1) % 100;
  }
}
