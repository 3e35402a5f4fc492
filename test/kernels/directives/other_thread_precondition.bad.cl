// Different targets may have the same half. No run can check the precondition.
// expect: unknown
// expect-message: a race on 'out': the run that was tried depends on an undefined or inexact value
// expect-message: a race on 'out' between blocks: the run that was tried depends on an undefined or inexact value
// gpuproof: block=64 grid=4
__kernel void scatter(__global int *out, __global const int *to) {
  size_t i = get_global_id(0);
  __requires(to[i] != to[__other_int(i)]);
  out[to[i] / 2] = i; // expect-here
}
