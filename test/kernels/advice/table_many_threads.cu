// So many threads collide by chance at scattered indices too, but not at ones that differ.
// expect: unknown
// expect-message: this needs two elements of 'moves' to name the same place
// gpuproof: block=1024 grid=1
struct Move {
  int to;
};
__global__ void scatter(int *out, const Move *moves) {
  out[moves[threadIdx.x].to] = threadIdx.x; // expect-here
}
