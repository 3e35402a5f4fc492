// expect: proved
// Fills an image with a ramp. Rows are padded to whole groups, which the linear index ignores.

// gpuproof: block=8,8 grid=any,any
// gpuproof: requires width >= 1 && width <= 4096 && height >= 1 && height <= 4096
// gpuproof: requires get_num_groups(0) == (width + 7) / 8 && get_num_groups(1) == (height + 7) / 8
// gpuproof: extent image[width * height]
// gpuproof: covers image
// gpuproof: requires width % 8 == 0
__kernel void ramp(__global int *image, int width, int height) {
  int x = get_global_id(0), y = get_global_id(1);
  if (x >= width || y >= height) return;
  int linear = y * get_global_size(0) + x;
  image[linear] = x + y;
  // gpuproof: assert linear / width == y
}
