// At one large launch, the hardware's linear id counts the padding of each row.
// expect: bug bounds
// gpuproof: block=256 grid=12000
// gpuproof: requires w == 1000 && h == 3000 && runs == 4 && span == 256
// gpuproof: extent cells[3000000]
__kernel void number(__global long *cells, long w, long h, long runs, long span) {
  long group = get_group_id(0), x = group % runs * span + get_local_id(0), y = group / runs;
  long linear = get_global_id(0);
  if (x < w && y < h) cells[linear] = x;  // expect-here
}
