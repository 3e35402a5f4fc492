// A sub-group reads what the first of the work-group stored.
// expect: bug race
// gpuproof: block=128 grid=1
__kernel void share(__global int *data) {
  __local int cell[128];
  const uint id = get_local_id(0);
  cell[id] = data[id]; // expect-here
  sub_group_barrier(CLK_LOCAL_MEM_FENCE);
  data[id] = cell[0]; // expect-here
}
