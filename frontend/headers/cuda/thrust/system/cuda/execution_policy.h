// Built in, unless the include path has a Thrust of its own.
#if __has_include_next(<thrust/system/cuda/execution_policy.h>)
#include_next <thrust/system/cuda/execution_policy.h>
#else
#include "../../../gpuproof/Thrust.h"
#endif
