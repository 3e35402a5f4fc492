// With the block given, the guard is there for narrower rows, and those diverge.
// expect: bug divergence
// gpuproof: block=64 grid=1
kernel void reverse(global float *rows, local float *row, int columns) {
  const int column = get_local_id(0);
  if (column >= columns) return; // expect-here
  barrier(CLK_LOCAL_MEM_FENCE); // expect-here
  rows[column] = 0;
}
