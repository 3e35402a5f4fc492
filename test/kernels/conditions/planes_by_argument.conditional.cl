// One step of a reduction, for which the host launches as many work-items as half has elements.
// expect: conditional
// expect-condition: requires middle >= (long)get_global_size(0)
kernel void fold(global float *sums, int middle) {
  const int i = get_global_id(0);
  sums[i] += sums[middle + i];
}
