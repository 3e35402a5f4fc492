// Either factor may be 1, so the condition is on their product.
// expect: conditional
// expect-condition: requires width * height >= n
// gpuproof: block=64 grid=1,8
kernel void count(global float *planes, int n, int width, int height) {
  const int i = get_local_id(0), plane = get_group_id(1);
  if (i < n) planes[plane * width * height + i] += 1;
}
