// The guard keeps both coordinates inside the image.
// expect: proved
// gpuproof: block=8,8 grid=any,any
__kernel void paint(__write_only image2d_t image) {
  const int2 at = (int2)(get_global_id(0), get_global_id(1));
  if (any(at >= get_image_dim(image)))
    return;
  write_imagef(image, at, (float4)(1));
}
