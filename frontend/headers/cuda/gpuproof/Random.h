// The device API of cuRAND. Kernels written for GPUVerify use it with no include.
//
// Each draw reads and writes the generator's state, so threads that share one race. The numbers are
// opaque functions of the state: two copies of it give the same sequence, as they do on a device.
//
// cuRAND: "Device API".
#pragma once

#include "CLibrary.h"
#include "Threads.h"

// A state has the size of the library's, and its first word stands for all of it. Seeding also
// writes the last, so that a state that does not fit its buffer shows.
template <int Bytes, int Alignment> struct alignas(Alignment) __gpuproof_generator {
  unsigned word, middle[Bytes / 4 - 2], last;
};
// clang-format off
typedef struct curandStateXORWOW : __gpuproof_generator<48, 8> {} curandStateXORWOW_t, curandState,
    curandState_t;
typedef struct curandStateMRG32k3a : __gpuproof_generator<48, 8> {} curandStateMRG32k3a_t;
typedef struct curandStatePhilox4_32_10 : __gpuproof_generator<64, 16> {}
    curandStatePhilox4_32_10_t;
typedef struct curandStateMtgp32 : __gpuproof_generator<4112, 8> {} curandStateMtgp32_t;
typedef struct curandStateSobol32 : __gpuproof_generator<140, 4> {} curandStateSobol32_t;
typedef struct curandStateScrambledSobol32 : curandStateSobol32 {} curandStateScrambledSobol32_t;
typedef struct curandStateSobol64 : __gpuproof_generator<536, 8> {} curandStateSobol64_t;
typedef struct curandStateScrambledSobol64 : curandStateSobol64 {} curandStateScrambledSobol64_t;
// clang-format on
typedef unsigned curandDirectionVectors32_t[32];
typedef unsigned long long curandDirectionVectors64_t[64];

__GPUPROOF_PURE unsigned __gpuproof_seed(unsigned long long),
    __gpuproof_skip(unsigned word, unsigned long long draws, unsigned long long sequences),
    __gpuproof_draw(unsigned word, unsigned thread);
__GPUPROOF_PURE double __gpuproof_normal(unsigned bits);
__GPUPROOF_PURE unsigned __gpuproof_poisson(unsigned bits, double mean);

// Seeds the state and then advances it in place, so equal arguments do not make a race harmless.
template <class State>
__device__ void curand_init(unsigned long long seed, unsigned long long sequence,
                            unsigned long long offset, State *state) {
  state->last = state->word = __gpuproof_seed(seed);
  state->word = __gpuproof_skip(state->word, offset, sequence);
}

// A Sobol state copies a direction vector for each bit of its numbers.
template <class Word, class State>
__device__ void curand_init(const Word *directions, __gpuproof_given<Word> scramble,
                            __gpuproof_given<Word> offset, State *state) {
  Word seed = scramble;
  for (unsigned bit = 0; bit < 8 * sizeof(Word); ++bit)
    seed = __gpuproof_skip(seed, directions[bit], 0);
  curand_init(seed, 0, offset, state);
}
template <class Word, class State>
__device__ void curand_init(const Word *directions, __gpuproof_given<Word> offset, State *state) {
  curand_init(directions, 0, offset, state);
}

template <class State> __device__ void skipahead(unsigned long long draws, State *state) {
  state->word = __gpuproof_skip(state->word, draws, 0);
}
template <class State> __device__ void skipahead_sequence(unsigned long long count, State *state) {
  state->word = __gpuproof_skip(state->word, 0, count);
}
template <class State>
__device__ void skipahead_subsequence(unsigned long long count, State *state) {
  state->word = __gpuproof_skip(state->word, count, count);
}

template <class State> __device__ auto curand(State *state) {
  const unsigned word = state->word = __gpuproof_skip(state->word, 1, 0);
  if constexpr (__is_base_of(curandStateSobol64, State))
    return (unsigned long long)__gpuproof_draw(word, 1) << 32 | __gpuproof_draw(word, 0);
  else
    return __gpuproof_draw(word, 0);
}

// The threads of a block share one Mersenne Twister and draw from it together. The description
// of this overload in cuRAND's "Device API" allows at most 256.
__GPUPROOF_DEVICE unsigned curand(curandStateMtgp32 *state) {
  unsigned threads = blockDim.x * blockDim.y * blockDim.z;
  if (threads > 256)
    __assert_fail("at most 256 threads share a curandStateMtgp32", __FILE__, __LINE__, __func__);
  unsigned word = state->word;
  unsigned thread = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
  __syncthreads();
  if (thread == 0)
    state->word = __gpuproof_skip(word, threads, 0);
  __syncthreads();
  return __gpuproof_draw(word, thread);
}

// In (0, 1], whatever the bits.
template <class State> __device__ float curand_uniform(State *state) {
  return (unsigned(curand(state)) + 0.5f) / 4294967296.0f;
}
template <class State> __device__ double curand_uniform_double(State *state) {
  return (unsigned(curand(state)) + 0.5) / 4294967296.0;
}
template <class State> __device__ float curand_normal(State *state) {
  return __gpuproof_normal(curand(state));
}
template <class State> __device__ double curand_normal_double(State *state) {
  return __gpuproof_normal(curand(state));
}
template <class State> __device__ float curand_log_normal(State *state, float mean, float sigma) {
  return __builtin_expf(mean + sigma * curand_normal(state));
}
template <class State>
__device__ double curand_log_normal_double(State *state, double mean, double sigma) {
  return __builtin_exp(mean + sigma * curand_normal_double(state));
}
template <class State> __device__ unsigned curand_poisson(State *state, double mean) {
  return __gpuproof_poisson(curand(state), mean);
}

// Draws of several numbers, each of which is one `draw`.
#define __GPUPROOF_DRAWS(V, name, draw)                                                            \
  template <class State, class... Shape> __device__ V name(State *state, Shape... shape) {         \
    V numbers;                                                                                     \
    __GPUPROOF_EACH_COMPONENT(V, __GPUPROOF_AT(V, numbers) = draw(state, shape...))                \
    return numbers;                                                                                \
  }
__GPUPROOF_DRAWS(uint4, curand4, curand)
__GPUPROOF_DRAWS(uint4, curand_poisson4, curand_poisson)
__GPUPROOF_DRAWS(float4, curand_uniform4, curand_uniform)
__GPUPROOF_DRAWS(double2, curand_uniform2_double, curand_uniform_double)
__GPUPROOF_DRAWS(double4, curand_uniform4_double, curand_uniform_double)
__GPUPROOF_DRAWS(float2, curand_normal2, curand_normal)
__GPUPROOF_DRAWS(float4, curand_normal4, curand_normal)
__GPUPROOF_DRAWS(double2, curand_normal2_double, curand_normal_double)
__GPUPROOF_DRAWS(double4, curand_normal4_double, curand_normal_double)
__GPUPROOF_DRAWS(float2, curand_log_normal2, curand_log_normal)
__GPUPROOF_DRAWS(float4, curand_log_normal4, curand_log_normal)
__GPUPROOF_DRAWS(double2, curand_log_normal2_double, curand_log_normal_double)
__GPUPROOF_DRAWS(double4, curand_log_normal4_double, curand_log_normal_double)
#undef __GPUPROOF_DRAWS
