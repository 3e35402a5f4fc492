// Follows the built-in headers where a CUDA file is read as the host's compiler sees it.
#pragma clang system_header

#undef __CUDA_ARCH__
#undef __CUDA_ARCH_SPECIFIC__
#undef __CUDA_ARCH_FAMILY_SPECIFIC__
