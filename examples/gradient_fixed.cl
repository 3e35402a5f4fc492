// The kernel of gradient.py, with rows as long as the image is wide.
kernel void fill(global float *image, int width, int height) {
  int x = get_global_id(0), y = get_global_id(1);
  if (x < width && y < height)
    image[y * width + x] = (float)x / width;
}
