// Stores at constant distances, which just fit between two threads.
// expect: proved
// gpuproof: block=64 grid=4
__kernel void spread(__global int *out) {
  __global int *mine = out + get_global_id(0) * 6;
  mine[0] = 0;
  mine[1] = 1;
  mine[2] = 2;
  *(__global int2 *)(mine + 4) = 3;
}
