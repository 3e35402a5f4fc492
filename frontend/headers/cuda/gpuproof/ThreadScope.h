// The scopes of libcu++.
#pragma once

#ifdef __GPUPROOF_READS_CCCL
#include <cuda/atomic>
#else
namespace cuda {

enum thread_scope {
  thread_scope_system,
  thread_scope_device,
  thread_scope_block,
  thread_scope_thread = 10,
};

} // namespace cuda
#endif
