// A label chooses the column in the thread's own row.
// expect: conditional
// expect-condition: values 0 <= labels < classes
// gpuproof: block=32 grid=4
__global__ void encode(float *out, const int *labels, int classes, int count) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count)
    out[i * classes + labels[i]] = i;
}
