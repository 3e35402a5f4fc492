// Built in, unless the include path has a Thrust of its own.
#if __has_include_next(<thrust/transform_reduce.h>)
#include_next <thrust/transform_reduce.h>
#else
#include "../gpuproof/Thrust.h"
#endif
