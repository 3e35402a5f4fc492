// A kernel that reads the size, but guards nothing with it, leaves the size to its caller.
// expect: proved
// gpuproof: block=64 grid=any
__kernel void ramp(__write_only image2d_t image) {
  const int x = get_global_id(0), width = get_image_width(image);
  // gpuproof: assert width >= 1
  if (x >= width - 1)
    write_imagef(image, (int2)(x, 0), (float4)(0));
  if (x != width - 1)
    write_imagef(image, (int2)(x, 1), (float4)((float)x / width));
}
