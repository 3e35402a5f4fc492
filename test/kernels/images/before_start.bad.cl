// The first work-item writes left of any image.
// expect: bug bounds
// expect-message: before the start
// gpuproof: block=64 grid=any
__kernel void shift(__write_only image2d_t image) {
  const int x = get_global_id(0);
    write_imagef(image, (int2)(x - 1, 0), (float4)(1)); // expect-here
}
