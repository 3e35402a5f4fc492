// The buffers change places and the barriers do not.
// expect: bug race
// expect: bug async
#include <cuda/barrier>
// gpuproof: block=64 grid=1
// gpuproof: requires n >= 1 && n <= 1024
__global__ void sum(const int *in, int *out, int n) {
  __shared__ int ping[64], pong[64];
  __shared__ cuda::barrier<cuda::thread_scope_block> first, second;
  int *front = ping, *back = pong;
  auto *landed = &first, *landing = &second;
  const int t = threadIdx.x;
  if (t == 0) {
    init(&first, 64);
    init(&second, 64);
  }
  __syncthreads();
  int total = 0;
  cuda::memcpy_async(front + t, in + t, sizeof(int), *landed);
  for (int i = 1; i < n; ++i) {
    cuda::memcpy_async(back + t, in + i * 64 + t, sizeof(int), *landing); // expect-here
    landed->arrive_and_wait();
    total += front[63 - t]; // expect-here
    int *buffer = front;
    front = back, back = buffer;
    __syncthreads();
  }
  landed->arrive_and_wait();
  out[t] = total + front[63 - t]; // expect-here
}
