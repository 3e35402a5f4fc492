// A volume with a row pitch and a slice pitch.
// The slice is halved.
// expect: bug race
__kernel void scale(__global float *v, int w, int h, int d, int row, int slice) {
  int x = get_global_id(0), y = get_global_id(1), z = get_global_id(2);
  if (x < w && y < h && z < d) v[z / 2 * slice + y * row + x] *= 2; // expect-here
}
