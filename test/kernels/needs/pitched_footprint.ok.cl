// No host code is in sight, so the proof says what the buffers must hold.
// expect: proved
// expect-need: 'image' has at least (height - 1) * pitch + width elements
// gpuproof: block=16,16 grid=any,any
// gpuproof: requires width >= 1 && height >= 1 && pitch >= width && pitch <= 8192 && height <= 8192
// gpuproof: requires get_global_size(0) >= width && get_global_size(1) >= height
__kernel void weigh(__global float *image, __global const float *weights, int width, int height, int pitch) {
  int x = get_global_id(0), y = get_global_id(1);
  if (x < width && y < height) image[y * pitch + x] *= weights[y];
}
