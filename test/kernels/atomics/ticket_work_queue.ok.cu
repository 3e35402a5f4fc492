// Persistent threads draw jobs until none is left.
// expect: proved
// gpuproof: block=64 grid=any
__global__ void work(unsigned *next, float *jobs, unsigned n) {
  for (unsigned job = atomicAdd(next, 1); job < n; job = atomicAdd(next, 1)) jobs[job] += 1;
}
