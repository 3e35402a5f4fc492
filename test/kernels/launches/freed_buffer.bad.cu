// A copy of the owner has freed the buffer.
// expect: bug bounds
__global__ void fill(float *x, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    x[i] = i; // expect-here
}

struct Buffer {
  float *data;
  Buffer() { cudaMalloc(&data, 64 * sizeof(float)); }
  ~Buffer() { cudaFree(data); }
};

static void inspect(Buffer buffer) {}

int main() {
  Buffer buffer;
  inspect(buffer);
  fill<<<1, 64>>>(buffer.data, 64);
}
