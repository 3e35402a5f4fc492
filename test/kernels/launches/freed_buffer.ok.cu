// The owner is passed by reference, and keeps its buffer.
// expect: proved
__global__ void fill(float *x, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    x[i] = i;
}

struct Buffer {
  float *data;
  Buffer() { cudaMalloc(&data, 64 * sizeof(float)); }
  ~Buffer() { cudaFree(data); }
};

static void inspect(const Buffer & buffer) {}

int main() {
  Buffer buffer;
  inspect(buffer);
  fill<<<1, 64>>>(buffer.data, 64);
}
