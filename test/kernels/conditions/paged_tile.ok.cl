// Groups along y are dealt out over pages, and each stages a 16 x 16 tile with a 4 x 4 work-group.
// Right for a work-group of at most 4 x 4 and pages >= 1, which is the condition to find.
// expect: conditional
// expect-condition: block=4,4
__kernel void paged(__global const float *in, __global float *out, int pages, int per_sheet, int lead) {
  __local float tile[16 * 17];
  int x = get_local_id(0), y = get_local_id(1);
  int page = get_group_id(1) % pages, band = get_group_id(1) / pages;
  in += page / per_sheet * lead * lead + page % per_sheet * 32 + x + (band * 16 + y) * lead;
  for (int i = 0; i < 16; i += 4)
    for (int j = 0; j < 16; j += 4) tile[(x + i) * 17 + y + j] = in[i + j * lead];
  barrier(CLK_LOCAL_MEM_FENCE);
  float sum = 0;
  for (int i = 0; i < 16; i++) sum += tile[i * 17 + 4 * y + x];
  out[get_global_id(1) * get_global_size(0) + get_global_id(0)] = sum;
}
