// expect: bug divergence
// expect-message: this depends on 'n'
// gpuproof: block=64 grid=1
kernel void rotate_left(global float *data, int n) {
  const int i = get_local_id(0);
  if (i >= n) // expect-here
    return;
  const float next = data[(i + 1) % n];
  barrier(CLK_GLOBAL_MEM_FENCE); // expect-here
  data[i] = next;
}
