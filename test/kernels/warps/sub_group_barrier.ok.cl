// A sub-group of any size reads what its first work-item stored.
// expect: proved
// gpuproof: block=128 grid=1
__kernel void share(__global int *data) {
  __local int cell[128];
  const uint id = get_local_id(0);
  cell[id] = data[id];
  sub_group_barrier(CLK_LOCAL_MEM_FENCE);
  data[id] = cell[id - get_sub_group_local_id()];
}
