// The loop goes one past the last layer.
// expect: bug bounds
// expect-message: z = 
// gpuproof: block=8 grid=1
__kernel void clear(__write_only image2d_array_t images) {
  for (int layer = 0; layer <= get_image_array_size(images); ++layer)
    write_imagei(images, (int4)(get_local_id(0), 0, layer, 0), (int4)(0)); // expect-here
}
