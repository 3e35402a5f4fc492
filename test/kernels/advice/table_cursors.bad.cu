// Two tickets of one bucket share an element, wherever the cursors start.
// expect: bug race
// gpuproof: block=32 grid=1
__global__ void scatter(int *out, int *cursors, const int *buckets) {
  int place = atomicAdd(&cursors[buckets[threadIdx.x]], 1);
  out[place / 2] = threadIdx.x; // expect-here
}
