// Built in, unless the include path has a Thrust of its own.
#if __has_include_next(<thrust/unique.h>)
#include_next <thrust/unique.h>
#else
#include "../gpuproof/Thrust.h"
#endif
