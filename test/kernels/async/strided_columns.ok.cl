// Each group scatters one column of a matrix.
// expect: proved
// gpuproof: block=32 grid=any
// gpuproof: requires columns == get_num_groups(0) && columns >= 2 && columns <= 4096
__kernel void scatter(__global float *out, int columns) {
  __local float column[32];
  column[get_local_id(0)] = get_global_id(0);
  barrier(CLK_LOCAL_MEM_FENCE);
  event_t e = async_work_group_strided_copy(out + get_group_id(0), column, 32, columns, 0);
  wait_group_events(1, &e);
}
