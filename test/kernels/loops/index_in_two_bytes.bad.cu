// A structure of two bytes may hold an index, and not a half.
// expect: bug bounds
struct Small { unsigned short at; };
// gpuproof: block=1 grid=1
__global__ void wrapped(float *out, int n) {
  Small s[2] = {{0}, {0}}; int held[4] = {};
  for (int i = 0; i < n && i < 3; ++i) s[i & 1].at += 2;
  held[s[0].at] = 1; // expect-here
  out[0] = held[1];
}
