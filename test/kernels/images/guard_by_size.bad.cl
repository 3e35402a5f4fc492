// The guard swaps the width and the height.
// expect: bug bounds
// expect-message: lies outside the image
// gpuproof: block=8,8 grid=any,any
__kernel void paint(__write_only image2d_t image) {
  const int2 at = (int2)(get_global_id(0), get_global_id(1));
  if (any(at >= get_image_dim(image).yx))
    return;
  write_imagef(image, at, (float4)(1)); // expect-here
}
