// Three channels a pixel, with a pitch.
// expect: conditional
// expect-condition: requires pitch >= 3 * w
__kernel void scale(__global uchar *image, int w, int h, int pitch) {
  int x = get_global_id(0), y = get_global_id(1);
  if (x >= w || y >= h) return;
  for (int c = 0; c < 3; ++c) image[y * pitch + 3 * x + c] /= 2;
}
