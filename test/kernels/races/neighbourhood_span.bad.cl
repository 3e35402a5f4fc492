// The last store reaches into the next thread's cells.
// expect: bug race
// gpuproof: block=64 grid=4
__kernel void spread(__global int *out) {
  __global int *mine = out + get_global_id(0) * 4;
  mine[0] = 0; // expect-here
  mine[1] = 1;
  mine[2] = 2;
  *(__global int2 *)(mine + 4) = 3; // expect-here
}
