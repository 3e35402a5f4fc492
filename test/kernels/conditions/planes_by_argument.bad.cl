// What is read on both sides is a neighbour, and no further plane.
// expect: bug race
kernel void relax(global float *cells, int width) {
  const int i = get_global_id(0);
  cells[i] = cells[i - width] + cells[i + width]; // expect-here
}
