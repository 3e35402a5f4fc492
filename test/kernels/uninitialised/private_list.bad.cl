// The list is read one element past its count.
// expect: bug uninitialised
// gpuproof: block=32 grid=1
__kernel void private_list(__global const int *in, __global int *out, int n) {
  int list[8], count = 0, sum = 0;
  for (int i = 0; i < n && count < 7; ++i)
    if (in[i] > 0) list[count++] = i;
  for (int j = 0; j <= count; ++j) sum += list[j]; // expect-here
  out[get_local_id(0)] = sum; // expect-here
}
