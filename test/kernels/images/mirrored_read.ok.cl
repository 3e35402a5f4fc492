// The mirrored column lies inside.
// expect: proved
// gpuproof: block=64 grid=any
__kernel void mirror(__read_only image2d_t image, __global float4 *out) {
  const int x = get_global_id(0), width = get_image_width(image);
  const bool isInside = x < width && get_image_height(image) > 0;
  if (isInside)
    out[x] = read_imagef(image, (int2)(width - 1 - x, 0));
}
