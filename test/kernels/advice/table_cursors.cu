// The cursors of a counting sort start at the offsets of their buckets.
// expect: unknown
// expect-message: this needs two counters in 'cursors' to start so close
// gpuproof: block=32 grid=1
__global__ void scatter(int *out, int *cursors, const int *buckets) {
  int place = atomicAdd(&cursors[buckets[threadIdx.x]], 1);
  out[place] = threadIdx.x; // expect-here
}
