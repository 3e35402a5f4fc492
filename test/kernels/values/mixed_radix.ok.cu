// A linear index is taken apart by remainders of products, and put together in another order.
// expect: proved
// gpuproof: block=128
// gpuproof: requires w > 0 && h > 0 && c > 0
__global__ void to_channels_last(const float *in, float *out, int n, int w, int h, int c) {
  for (int i = blockIdx.x * 128 + threadIdx.x; i < n; i += 128 * gridDim.x) {
    int x = i % w, y = i % (w * h) / w, z = i % (w * h * c) / (w * h), image = i / (w * h * c);
    out[((image * h + y) * w + x) * c + z] = in[i];
  }
}
