// The host fills the indices in a way that is not read, so the table's size raises no alarm.
// expect: proved
__global__ void gather(float *out, const float *table, const int *index) {
  out[threadIdx.x] = table[index[threadIdx.x]];
}

void fillIndices(int *index);

int main() {
  float *out, *table;
  int *index;
  cudaMalloc(&out, 64 * sizeof(float));
  cudaMalloc(&table, 10 * sizeof(float));
  cudaMalloc(&index, 64 * sizeof(int));
  fillIndices(index);
  gather<<<1, 64>>>(out, table, index);
}
