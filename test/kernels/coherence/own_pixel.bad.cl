// A work-item reads the pixel that it wrote, and its fence leaves out images.
// expect: bug race
// gpuproof: block=16 grid=any
__kernel void darken(__read_write image2d_t image, int rounds) {
  const int2 at = (int2)(get_global_id(0), 0);
  for (int round = 0; round < rounds; ++round) {
    const float4 colour = read_imagef(image, at); // expect-here
    write_imagef(image, at, colour / 2); // expect-here
    atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, memory_order_acq_rel, memory_scope_work_group);
  }
}
