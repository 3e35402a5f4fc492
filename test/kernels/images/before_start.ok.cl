// The first work-item does not write.
// expect: proved
// gpuproof: block=64 grid=any
__kernel void shift(__write_only image2d_t image) {
  const int x = get_global_id(0);
  if (x > 0)
    write_imagef(image, (int2)(x - 1, 0), (float4)(1));
}
