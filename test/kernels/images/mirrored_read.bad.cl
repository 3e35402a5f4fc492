// The mirrored column is off by one, and the read has no sampler.
// expect: bug bounds
// gpuproof: block=64 grid=any
__kernel void mirror(__read_only image2d_t image, __global float4 *out) {
  const int x = get_global_id(0), width = get_image_width(image);
  const bool isInside = x < width && get_image_height(image) > 0;
  if (isInside)
    out[x] = read_imagef(image, (int2)(width - x, 0)); // expect-here
}
