// The functions through which the built-in CUDA headers reach the verifier. They have no bodies:
// the front end translates each call into an instruction.
#pragma once

#include "gpuproof_enums.h"

#define __GPUPROOF_PRIMITIVE __attribute__((device))

// Atomic accesses to a scalar, which give its old value. Orders have C11's numbers, and may vary.
template <typename T>
__GPUPROOF_PRIMITIVE T __gpuproof_atomic(__gpuproof_operation, __gpuproof_scope,
                                         volatile T *address, T operand, int order = 0);
template <typename T>
__GPUPROOF_PRIMITIVE T __gpuproof_compare_and_swap(__gpuproof_scope, volatile T *address,
                                                   T expected, T desired, int success = 0,
                                                   int failure = 0);
__GPUPROOF_PRIMITIVE void __gpuproof_fence(__gpuproof_scope, int order);

// Linear ids and counts.
__GPUPROOF_PRIMITIVE unsigned __gpuproof_thread_rank(), __gpuproof_block_threads();
__GPUPROOF_PRIMITIVE unsigned long long __gpuproof_block_rank(), __gpuproof_grid_blocks();

// `members` is a mask of lanes or a number of threads, as the group needs, and otherwise 0.
__GPUPROOF_PRIMITIVE void __gpuproof_barrier(__gpuproof_group_kind, unsigned members);
template <typename... Scalars>
__GPUPROOF_PRIMITIVE void __gpuproof_agree(__gpuproof_group_kind, unsigned members, Scalars...);
template <typename Result, typename T>
__GPUPROOF_PRIMITIVE Result __gpuproof_collective(__gpuproof_group_kind, __gpuproof_collective_kind,
                                                  __gpuproof_operation, unsigned members, T value);
__GPUPROOF_PRIMITIVE unsigned __gpuproof_active_lanes();
// All 32 lanes of the warp must be there and agree.
__GPUPROOF_PRIMITIVE void __gpuproof_matrix_sync();

// These replace a private object, whose size and alignment are constants: by that of another
// thread, or by one that the interpreter cannot compute.
__GPUPROOF_PRIMITIVE void __gpuproof_shuffle_object(void *object, unsigned bytes,
                                                    unsigned alignment, __gpuproof_group_kind,
                                                    __gpuproof_collective_kind, unsigned members,
                                                    unsigned source, unsigned width);
__GPUPROOF_PRIMITIVE void __gpuproof_uncomputed_object(void *object, unsigned bytes,
                                                       unsigned alignment);

// Fills a private object with loads of `word` bytes that no write of the launch reaches.
__GPUPROOF_PRIMITIVE void __gpuproof_load_non_coherent(void *object, unsigned bytes, unsigned word,
                                                       const void *source);
// Reads a constant number of bytes, or writes arbitrary values to them.
__GPUPROOF_PRIMITIVE void __gpuproof_touch(const void *start, unsigned bytes, bool writes);
// The same for a lane's share of a matrix. Its warp must agree just before and just after.
__GPUPROOF_PRIMITIVE void __gpuproof_touch_by_warp(const void *start, unsigned bytes, bool writes,
                                                   unsigned madeFrom);

// Whether the number is plainly a constant once all calls are inlined.
__GPUPROOF_PRIMITIVE bool __gpuproof_is_constant(long);

// Asynchronous copies: a thread's own, or that of a tile of `members` threads, or of the block if
// that is 0. Only one that a phase completes has an mbarrier.
__GPUPROOF_PRIMITIVE void __gpuproof_async_copy(__gpuproof_completion, __gpuproof_copy_instruction,
                                                void *to, const void *from, __SIZE_TYPE__ bytes,
                                                __SIZE_TYPE__ sourceBytes, void *mbarrier);
__GPUPROOF_PRIMITIVE void __gpuproof_cooperative_async_copy(__gpuproof_completion,
                                                            __gpuproof_copy_instruction, void *to,
                                                            const void *from, __SIZE_TYPE__ bytes,
                                                            unsigned members, void *mbarrier);
// That an address, or the size of a copy, is a multiple of a constant.
__GPUPROOF_PRIMITIVE void __gpuproof_check_alignment(const void *address, unsigned bytes);
__GPUPROOF_PRIMITIVE void __gpuproof_check_aligned_size(__SIZE_TYPE__ bytes, unsigned alignment);
__GPUPROOF_PRIMITIVE void __gpuproof_commit_group(__gpuproof_completion);
__GPUPROOF_PRIMITIVE void __gpuproof_wait_group(__gpuproof_completion, long long newest);
__GPUPROOF_PRIMITIVE void __gpuproof_proxy_fence();

// mbarriers. An arrival gives the parity of its phase.
__GPUPROOF_PRIMITIVE void __gpuproof_mbarrier_init(void *mbarrier, unsigned arrivals);
__GPUPROOF_PRIMITIVE bool __gpuproof_mbarrier_arrive(void *mbarrier, unsigned arrivals,
                                                     unsigned bytes);
__GPUPROOF_PRIMITIVE bool __gpuproof_mbarrier_arrive_no_complete(void *mbarrier, unsigned arrivals);
__GPUPROOF_PRIMITIVE void __gpuproof_mbarrier_wait(const void *mbarrier, bool parity);
__GPUPROOF_PRIMITIVE bool __gpuproof_mbarrier_test(const void *mbarrier, bool parity);

// Pointers.
__GPUPROOF_PRIMITIVE void *__gpuproof_map_shared_rank(const volatile void *shared, unsigned rank);
__GPUPROOF_PRIMITIVE void *__gpuproof_shared_pointer(__SIZE_TYPE__ address);
__GPUPROOF_PRIMITIVE bool __gpuproof_points_into(const void *, __gpuproof_space);

// One scalar component of a texel: read-only input that is a function of the arguments.
template <typename T>
__GPUPROOF_PRIMITIVE T __gpuproof_sample(unsigned long long texture, int component, float x,
                                         float y, float z, float w);

// One scalar component of the surface element of `span` bytes that starts at byte `x` of its row.
// The span and component are constants at the call.
template <typename T>
__GPUPROOF_PRIMITIVE T __gpuproof_surface_load(const void *surface, int span, int component, int x,
                                               int y, int z);
template <typename T>
__GPUPROOF_PRIMITIVE void __gpuproof_surface_store(const void *surface, int span, int component,
                                                   int x, int y, int z, T value);

// Any scalar, anew for each thread and call.
template <typename T> __GPUPROOF_PRIMITIVE T __gpuproof_havoc();

// A scalar that a thread gets from other threads, and that the interpreter cannot compute.
template <typename T> __GPUPROOF_PRIMITIVE T __gpuproof_uncomputed();
template <typename T> __GPUPROOF_PRIMITIVE T __gpuproof_uncomputed(T madeFrom);

// Gives an index or a size back, and records that the source read it.
__GPUPROOF_PRIMITIVE unsigned __gpuproof_launch_read(unsigned value);

// What is not modelled, named by a string literal.
extern "C" __attribute__((host, device)) int __gpuproof_unsupported(const char *construct);
