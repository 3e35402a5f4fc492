// A 3x3 mean of an image through a local tile with a one-pixel apron. The launch
// is rounded up to whole groups.
// Work-items beyond the edge of the image return before the barrier.
// expect: bug divergence
// checked: Oclgrind 21.10 reports it
#define SIDE 16
#define SPAN (SIDE + 2)

__constant sampler_t edge =
    CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

// gpuproof: block=16,16 grid=any,any
// gpuproof: requires width >= 1 && height >= 1
__kernel void mean3x3(__read_only image2d_t src, __write_only image2d_t dst,
                      int width, int height) {
  __local float tile[SPAN][SPAN];
  int lx = get_local_id(0), ly = get_local_id(1);
  int x = get_global_id(0), y = get_global_id(1);
  if (x >= width || y >= height)  // expect-here
    return;
  for (int k = ly * SIDE + lx; k < SPAN * SPAN; k += SIDE * SIDE) {
    int2 from = (int2)(x - lx - 1 + k % SPAN, y - ly - 1 + k / SPAN);
    tile[k / SPAN][k % SPAN] = read_imagef(src, edge, from).x;
  }
  barrier(CLK_LOCAL_MEM_FENCE);   // expect-here
  float sum = 0.0f;
  for (int dy = 0; dy < 3; dy++)
    for (int dx = 0; dx < 3; dx++)
      sum += tile[ly + dy][lx + dx];
  write_imagef(dst, (int2)(x, y), (float4)(sum / 9.0f));
}
