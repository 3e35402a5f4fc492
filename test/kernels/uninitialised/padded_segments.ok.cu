// Each segment of a scan is padded with zeros, whichever power of two its size is.
// expect: proved
// gpuproof: block=256 grid=1
// gpuproof: requires size >= 1 && size <= 256 && (size & (size - 1)) == 0
__global__ void scan(unsigned *data, unsigned size) {
  __shared__ unsigned padded[512];
  unsigned lane = threadIdx.x & (size - 1), place = 2 * threadIdx.x - lane;
  if (lane < size)
    padded[place] = 0;
  place += size;
  padded[place] = data[threadIdx.x];
  for (unsigned step = 1; step < size; step <<= 1) {
    __syncthreads();
    unsigned sum = padded[place] + padded[place - step];
    __syncthreads();
    padded[place] = sum;
  }
  data[threadIdx.x] = padded[place];
}
