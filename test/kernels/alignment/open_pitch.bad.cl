// Sums each row of a pitched matrix, and reads long rows four elements at a time. The host passes any pitch.
// With a pitch that is no multiple of four, the float4 loads of later rows are misaligned.
// expect: conditional
// expect-condition: requires (long)pitch % 4 == 0
__kernel void row_sums(__global const float *matrix, __global float *sums, int width, ulong pitch) {
  size_t r = get_global_id(0);
  __global const float *row = matrix + r * pitch;
  float sum = 0;
  int done = 0;
  if (width >= 64) {
    __global const float4 *quads = (__global const float4 *)row;
    for (int q = 0; q < width / 4; ++q) sum += dot(quads[q], (float4)(1));  // expect-here
    done = width / 4 * 4;
  }
  for (int k = done; k < width; ++k) sum += row[k];
  sums[r] = sum;
}
