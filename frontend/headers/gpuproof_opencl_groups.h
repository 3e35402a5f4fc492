// The vendors' sub-group functions, which Clang does not declare.
#pragma once
#pragma clang system_header

// cl_qcom_reqd_sub_group_size: a wave is "half" or "full".
#define qcom_reqd_sub_group_size(wave)                                                             \
  intel_reqd_sub_group_size(__builtin_constant_p(1) ? (wave[0] == 'h' ? 64 : 128) : 0)

// cl_intel_subgroups and cl_qcom_subgroup_shuffle.
#define __GPUPROOF_OVERLOAD __attribute__((overloadable, convergent))
#define __GPUPROOF_SHUFFLES(T)                                                                     \
  T __GPUPROOF_OVERLOAD intel_sub_group_shuffle(T, uint);                                          \
  T __GPUPROOF_OVERLOAD intel_sub_group_shuffle_xor(T, uint);                                      \
  T __GPUPROOF_OVERLOAD intel_sub_group_shuffle_down(T, T, uint);                                  \
  T __GPUPROOF_OVERLOAD intel_sub_group_shuffle_up(T, T, uint);
#define __GPUPROOF_SCALAR(T)                                                                       \
  __GPUPROOF_SHUFFLES(T)                                                                           \
  T __GPUPROOF_OVERLOAD qcom_sub_group_shuffle_xor(T, uint, uint, T);                              \
  T __GPUPROOF_OVERLOAD qcom_sub_group_shuffle_down(T, uint, uint, T);                             \
  T __GPUPROOF_OVERLOAD qcom_sub_group_shuffle_up(T, uint, uint, T);
#define __GPUPROOF_VECTORS(T)                                                                      \
  __GPUPROOF_SCALAR(T)                                                                             \
  __GPUPROOF_SHUFFLES(T##2)                                                                        \
  __GPUPROOF_SHUFFLES(T##4) __GPUPROOF_SHUFFLES(T##8) __GPUPROOF_SHUFFLES(T##16)
__GPUPROOF_VECTORS(float)
__GPUPROOF_VECTORS(int)
__GPUPROOF_VECTORS(uint)
__GPUPROOF_SCALAR(long)
__GPUPROOF_SCALAR(ulong)
__GPUPROOF_SCALAR(double)

#define CLK_SUB_GROUP_SHUFFLE_WIDTH_WAVE_SIZE_QCOM 0
#define CLK_SUB_GROUP_SHUFFLE_WIDTH_W4_QCOM 1
#define CLK_SUB_GROUP_SHUFFLE_WIDTH_W8_QCOM 2

#define __GPUPROOF_BLOCK(suffix, T, count)                                                         \
  T##count __GPUPROOF_OVERLOAD intel_sub_group_block_read##suffix##count(const __global T *);      \
  T##count __GPUPROOF_OVERLOAD intel_sub_group_block_read##suffix##count(const __local T *);       \
  void __GPUPROOF_OVERLOAD intel_sub_group_block_write##suffix##count(__global T *, T##count);     \
  void __GPUPROOF_OVERLOAD intel_sub_group_block_write##suffix##count(__local T *, T##count);
#define __GPUPROOF_BLOCKS(suffix, T)                                                               \
  __GPUPROOF_BLOCK(suffix, T, )                                                                    \
  __GPUPROOF_BLOCK(suffix, T, 2) __GPUPROOF_BLOCK(suffix, T, 4) __GPUPROOF_BLOCK(suffix, T, 8)
__GPUPROOF_BLOCKS(, uint)
__GPUPROOF_BLOCKS(_uc, uchar)
__GPUPROOF_BLOCKS(_us, ushort)
__GPUPROOF_BLOCKS(_ui, uint)
__GPUPROOF_BLOCKS(_ul, ulong)

#undef __GPUPROOF_BLOCKS
#undef __GPUPROOF_BLOCK
#undef __GPUPROOF_VECTORS
#undef __GPUPROOF_SCALAR
#undef __GPUPROOF_SHUFFLES
#undef __GPUPROOF_OVERLOAD
