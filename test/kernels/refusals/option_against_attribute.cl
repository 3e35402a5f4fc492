// The block that is asked about is not the one that the kernel requires.
// expect: bug launch
// expect-message: reqd_work_group_size asks for 64
// options: --block 128
__attribute__((reqd_work_group_size(64, 1, 1)))
kernel void clear(global int *out) { out[get_global_id(0)] = 0; } // expect-here
